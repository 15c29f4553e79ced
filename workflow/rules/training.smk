rule train:
    """An HMM on one front end, by embedded Baum-Welch."""
    input:
        features=lambda w: training_features(w, w.lead),
        audio=lambda w: prepared(w, "train"),
        stale=if_stale("train"),
    output:
        hmm="results/{experiment}/cache/seed-{seed}/train/{lead}.h5",
    params:
        states=setting("states"),
        mixtures=setting("mixtures"),
        silence_factor=setting("silence_factor"),
        command=command("train"),
    log: "results/{experiment}/logs/seed-{seed}/train/{lead}.log"
    threads: threads_for("train")
    priority: 2
    resources: mem_mb=scaled(1500, 20, of="train"), runtime=scaled(5, 2, of="train")
    conda: own_environment
    shell: "{params.command} --threads {threads} > {log:q} 2>&1"


rule align:
    """The training set's states under that HMM."""
    input:
        hmm=rules.train.output.hmm,
        features=lambda w: training_features(w, w.lead),
        stale=if_stale("align"),
    output:
        alignment="results/{experiment}/cache/seed-{seed}/align/{lead}.h5",
    params:
        states=setting("states"),
        command=command("align"),
    log: "results/{experiment}/logs/seed-{seed}/align/{lead}.log"
    priority: 2
    resources: mem_mb=scaled(1500, 10, of="train"), runtime=scaled(5, 1, of="train")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule fit:
    """A further stream's Gaussians on that alignment."""
    input:
        alignment=rules.align.output.alignment,
        features=lambda w: training_features(w, w.front_end),
        stale=if_stale("fit"),
    output:
        gaussians="results/{experiment}/cache/seed-{seed}/fit/{front_end}@{lead}.h5",
    params:
        mixtures=setting("mixtures"),
        silence_factor=setting("silence_factor"),
        command=command("fit"),
    log: "results/{experiment}/logs/seed-{seed}/fit/{front_end}@{lead}.log"
    threads: threads_for("train")
    resources: mem_mb=scaled(1500, 10, of="train"), runtime=scaled(5, 1, of="train")
    conda: own_environment
    shell: "{params.command} --threads {threads} > {log:q} 2>&1"


rule codebook:
    """A further stream's table of codewords on that alignment."""
    input:
        alignment=lambda w: trained(rules.align.output.alignment, w),
        features=lambda w: training_features(w, w.front_end),
        stale=if_stale("codebook"),
    output:
        table="results/{experiment}/cache/seed-{seed}/codebook/{front_end}@{lead}.h5",
    params:
        seed=seed,
        command=command("codebook"),
    log: "results/{experiment}/logs/seed-{seed}/codebook/{front_end}@{lead}.log"
    resources: mem_mb=scaled(1500, 10, of="train"), runtime=scaled(5, 1, of="train")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule network:
    """One member of the network on that alignment. It is the longest job, so it starts first."""
    input:
        alignment=lambda w: trained(rules.align.output.alignment, w),
        features=lambda w: training_features(w, training_front_end(NETWORK)),
        noises=lambda w: noises(w, experiment(w).noises if recipe(w).noise == "test" else []),
        stale=if_stale("network"),
    output:
        weights="results/{experiment}/cache/seed-{seed}/network/{recipe}-{member}@{lead}.h5",
    params:
        recipe=recipe,
        member=lambda w: int(w.member) - 1,
        seed=seed,
        command=command("network"),
    log: "results/{experiment}/logs/seed-{seed}/network/{recipe}-{member}@{lead}.log"
    priority: 4
    resources: mem_mb=scaled(1500, 30, of="train"), runtime=scaled(20, 5, of="train")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"
