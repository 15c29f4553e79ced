rule mix:
    """The test set in one noise at one SNR."""
    input:
        planned("mix"),
    output:
        cached("mix"),
    log:
        logged("mix"),
    threads: 1
    resources:
        mem_mb=project.scaled("mix", 1000, per_hour=100),
        runtime=project.scaled("mix", 3, per_hour=1),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule mix_dev:
    """The development set, in turn clean and in generated noise."""
    input:
        planned("mix_dev"),
    output:
        cached("mix_dev"),
    log:
        logged("mix_dev"),
    threads: 1
    resources:
        mem_mb=project.scaled("mix_dev", 1000, per_hour=100),
        runtime=project.scaled("mix_dev", 3, per_hour=1),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)
