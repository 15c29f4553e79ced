import shlex


rule download:
    """A corpus or a noise, into the cache that projects share. Its progress goes to the console."""
    localrule: True
    input:
        damaged=if_damaged,
    output:
        receipt=os.path.join(project.download_folder, "{download,[^/]+}", RECEIPT_FILE),
    params:
        python=shlex.quote(sys.executable),
        wanted=lambda w: as_json(download(w)),
    log: "results/.logs/download-{download}.log"
    conda: own_environment
    shell: "{params.python} -P -m streamfuse.steps.download {params.wanted:q} {output:q} > {log:q}"


rule manifest:
    """A synthetic or downloaded corpus, in sets. A local one is listed as a run starts."""
    input:
        after=before("manifest", downloaded_corpus),
        stale=if_stale("manifest"),
    output:
        whole="results/{experiment}/cache/seed-{seed}/manifest/corpus.json",
        sets=["results/{experiment}/cache/seed-{seed}/manifest/%s.json" % x for x in SPLITS],
    params:
        corpus=setting("corpus"),
        rate=setting("rate"),
        seed=seed,
        command=command("manifest"),
    log: "results/{experiment}/logs/seed-{seed}/manifest/corpus.log"
    priority: 3
    resources: mem_mb=scaled(1500, 10, of="train"), runtime=scaled(5, 1, of="train")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule prepare:
    """One set's audio, at the experiment's rate."""
    input:
        listing=lambda w: listed(w, w.split, rules.manifest.output.sets[SPLITS.index(w.split)]),
        after=before("prepare", downloaded_corpus),
        stale=if_stale("prepare"),
    output:
        audio="results/{experiment}/cache/seed-{seed}/prepare/{split}.h5",
    params:
        command=command("prepare"),
    log: "results/{experiment}/logs/seed-{seed}/prepare/{split}.log"
    threads: threads_for()
    priority: 3
    resources: mem_mb=scaled(1500, 10), runtime=scaled(5, 3)
    conda: own_environment
    shell: "{params.command} --threads {threads} > {log:q} 2>&1"


rule noise:
    """One noise, at the experiment's rate."""
    input:
        after=before("noise", lambda w: downloaded(w, w.noise, is_noise=True)),
        stale=if_stale("noise"),
    output:
        samples="results/{experiment}/cache/seed-{seed}/noise/{noise}.h5",
    params:
        noise=noise,
        digest=digest_of_noise,
        rate=lambda w: listing(w).rate,
        seed=seed,
        command=command("noise"),
    log: "results/{experiment}/logs/seed-{seed}/noise/{noise}.log"
    priority: 3
    resources: mem_mb=scaled(1500), runtime=scaled(5)
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule check:
    """Every problem of the recordings and noises at once, before any training."""
    localrule: True
    input:
        listing=lambda w: listed(w, WHOLE, rules.manifest.output.whole),
        sets=lambda w: [prepared(w, split) for split in SPLITS],
        noises=lambda w: noises(w, experiment(w).noises),
        stale=if_stale("check"),
    output:
        checked=update("results/{experiment}/cache/seed-{seed}/check/corpus.json"),
    params:
        states=setting("states"),
        grammar=setting("grammar"),
        command=command("check"),
    log: "results/{experiment}/logs/seed-{seed}/check/corpus.log"
    priority: 3
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"
