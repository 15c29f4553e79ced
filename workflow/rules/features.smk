rule features:
    """One front end on the training or development set."""
    input:
        audio=set_audio,
        floor=lambda w: floor_if_needed(w, [front_end(w)]),
        clean=lambda w: clean_if_needed(w, "dev"),
        after=before("features", checked),
        stale=if_stale("features"),
    output:
        features="results/{experiment}/cache/seed-{seed}/features/{front_end}@{split}.h5",
    params:
        front_end=front_end,
        files=files_of_front_end,
        command=command("features"),
    log: "results/{experiment}/logs/seed-{seed}/features/{front_end}@{split}.log"
    threads: threads_for()
    priority: 2
    resources: mem_mb=scaled(1500, 10), runtime=scaled(5, 1)
    conda: own_environment
    shell: "{params.command} --threads {threads} > {log:q} 2>&1"


rule test_features:
    """One front end on the test set in one condition."""
    input:
        audio=test_audio,
        floor=lambda w: floor_if_needed(w, [front_end(w)]),
        clean=lambda w: clean_if_needed(w, "test"),
        after=before("test_features", checked),
        stale=if_stale("test_features"),
    output:
        features="results/{experiment}/cache/seed-{seed}/test_features/{front_end}@{condition}.h5",
    params:
        front_end=front_end,
        files=files_of_front_end,
        command=command("test_features"),
    log: "results/{experiment}/logs/seed-{seed}/test_features/{front_end}@{condition}.log"
    resources: mem_mb=scaled(1000, 100, of="test"), runtime=scaled(3, 2, of="test")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"
