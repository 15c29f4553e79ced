rule tune_floor:
    """The subtraction floor, on the development set."""
    input:
        planned("tune_floor"),
    output:
        cached("tune_floor"),
    log:
        logged("tune_floor"),
    threads: 1
    priority: 1
    resources:
        mem_mb=project.scaled("tune_floor", 1000, per_hour=500),
        runtime=project.scaled("tune_floor", 10, per_hour=10),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule tune:
    """A method's open values, on the development set."""
    input:
        planned("tune"),
    output:
        cached("tune"),
    log:
        logged("tune"),
    threads: 1
    priority: 1
    resources:
        mem_mb=project.scaled("tune", 1000, per_hour=10),
        runtime=project.scaled("tune", 15, per_hour=2),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule decode:
    """One method in one condition."""
    input:
        planned("decode"),
    output:
        cached("decode"),
    log:
        logged("decode"),
    threads: 1
    resources:
        mem_mb=project.scaled("decode", 1000, per_hour=100),
        runtime=project.scaled("decode", 3, per_hour=5),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule recognise:
    """A user's recogniser in one condition."""
    input:
        planned("recognise"),
    output:
        cached("recognise"),
    log:
        logged("recognise"),
    threads: 1
    resources:
        mem_mb=project.scaled("recognise", 4000, per_hour=100),
        runtime=project.scaled("recognise", 20, per_hour=120),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule sensitivity:
    """Zhang's equation 7 in one condition."""
    input:
        planned("sensitivity"),
    output:
        cached("sensitivity"),
    log:
        logged("sensitivity"),
    threads: 1
    resources:
        mem_mb=project.scaled("sensitivity", 1000, per_hour=100),
        runtime=project.scaled("sensitivity", 3, per_hour=1),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)
