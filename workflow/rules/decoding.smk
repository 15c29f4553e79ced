from streamfuse.config.resolving import as_published


rule tune_floor:
    """The subtraction floor, on the development set."""
    input:
        hmm=lambda w: trained(rules.train.output.hmm, w, lead="bands"),
        audio=rules.mix_dev.output.audio,
        stale=if_stale("tune_floor"),
    output:
        floor="results/{experiment}/cache/seed-{seed}/tune_floor/subtraction.json",
    params:
        methods=lambda w: as_published(["ss", "rejection"], experiment(w).grammar),
        floors=setting("subtraction_floor"),
        grammar=setting("grammar"),
        command=command("tune_floor"),
    log: "results/{experiment}/logs/seed-{seed}/tune_floor/subtraction.log"
    priority: 1
    resources: mem_mb=scaled(1000, 500, of="dev"), runtime=scaled(10, 10, of="train")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule tune:
    """A method's models, with its open values chosen on the development set."""
    input:
        hmm=lambda w: trained(rules.train.output.hmm, w, lead=lead(w)),
        fitted=fitted_streams,
        network=network_members,
        features=dev_features,
        floor=lambda w: floor_if_needed(w, method(w).front_ends),
        stale=if_stale("tune"),
    output:
        recogniser="results/{experiment}/cache/seed-{seed}/{reading}/tune/{method}.h5",
    params:
        method=method,
        grammar=setting("grammar"),
        command=command("tune"),
    log: "results/{experiment}/logs/seed-{seed}/{reading}/tune/{method}.log"
    priority: 1
    resources: mem_mb=scaled(1000, 10, of="train"), runtime=scaled(15, 2, of="train")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule decode:
    """One method in one condition."""
    input:
        recogniser=rules.tune.output.recogniser,
        features=test_features,
        stale=if_stale("decode"),
    output:
        words="results/{experiment}/cache/seed-{seed}/{reading}/decode/{method}@{condition}.json",
    params:
        command=command("decode"),
    log: "results/{experiment}/logs/seed-{seed}/{reading}/decode/{method}@{condition}.log"
    resources: mem_mb=scaled(1000, 100, of="test"), runtime=scaled(3, 5, of="test")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule recognise:
    """A user's recogniser in one condition."""
    input:
        audio=test_audio,
        after=before("recognise", checked),
        stale=if_stale("recognise"),
    output:
        words="results/{experiment}/cache/seed-{seed}/{reading}/recognise/{method}@{condition}.json",
    params:
        method=method,
        command=command("recognise", may_use_network=True),
    log: "results/{experiment}/logs/seed-{seed}/{reading}/recognise/{method}@{condition}.log"
    resources: mem_mb=scaled(4000, 100, of="test"), runtime=scaled(20, 120, of="test")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule sensitivity:
    """Zhang's equation 7 in one condition."""
    input:
        recogniser=rules.tune.output.recogniser,
        features=test_features,
        stale=if_stale("sensitivity"),
    output:
        sums="results/{experiment}/cache/seed-{seed}/{reading}/sensitivity/{method}@{condition}.json",
    params:
        command=command("sensitivity"),
    log: "results/{experiment}/logs/seed-{seed}/{reading}/sensitivity/{method}@{condition}.log"
    resources: mem_mb=scaled(1000, 100, of="test"), runtime=scaled(3, 1, of="test")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"
