rule mix:
    """The test set in one condition."""
    input:
        speech=lambda w: prepared(w, "test"),
        noise=lambda w: noises(w, experiment(w).noises.keys() & [condition(w).noise]),
        after=before("mix", checked),
        stale=if_stale("mix"),
    output:
        audio="results/{experiment}/cache/seed-{seed}/mix/{condition}.h5",
    params:
        condition=condition,
        seed=seed,
        command=command("mix"),
    log: "results/{experiment}/logs/seed-{seed}/mix/{condition}.log"
    resources: mem_mb=scaled(1000, 100, of="test"), runtime=scaled(3, 1, of="test")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule mix_dev:
    """The development set, in turn clean and in generated noise."""
    input:
        speech=lambda w: prepared(w, "dev"),
        after=before("mix_dev", checked),
        stale=if_stale("mix_dev"),
    output:
        audio="results/{experiment}/cache/seed-{seed}/mix_dev/dev.h5",
    params:
        seed=seed,
        command=command("mix_dev"),
    log: "results/{experiment}/logs/seed-{seed}/mix_dev/dev.log"
    resources: mem_mb=scaled(1000, 100, of="dev"), runtime=scaled(3, 1, of="dev")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"
