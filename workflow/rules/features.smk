rule features:
    """One front end on the training or development set."""
    input:
        planned("features"),
    output:
        cached("features"),
    log:
        logged("features"),
    threads: project.threads("features")
    priority: 2
    resources:
        mem_mb=project.scaled("features", 1500, per_hour=10),
        runtime=project.scaled("features", 5, per_hour=1),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule test_features:
    """One front end on one test condition."""
    input:
        planned("test_features"),
    output:
        cached("test_features"),
    log:
        logged("test_features"),
    threads: 1
    resources:
        mem_mb=project.scaled("test_features", 1000, per_hour=100),
        runtime=project.scaled("test_features", 3, per_hour=2),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)
