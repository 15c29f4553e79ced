rule train:
    """Embedded Baum-Welch."""
    input:
        planned("train"),
    output:
        cached("train"),
    log:
        logged("train"),
    threads: project.threads("train")
    priority: 2
    resources:
        mem_mb=project.scaled("train", 1500, per_hour=20),
        runtime=project.scaled("train", 5, per_hour=2),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule align:
    """The training set's states under an HMM."""
    input:
        planned("align"),
    output:
        cached("align"),
    log:
        logged("align"),
    threads: 1
    priority: 2
    resources:
        mem_mb=project.scaled("align", 1500, per_hour=10),
        runtime=project.scaled("align", 5, per_hour=1),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule fit:
    """A further stream's Gaussians on that alignment."""
    input:
        planned("fit"),
    output:
        cached("fit"),
    log:
        logged("fit"),
    threads: project.threads("fit")
    resources:
        mem_mb=project.scaled("fit", 1500, per_hour=10),
        runtime=project.scaled("fit", 5, per_hour=1),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule network:
    """One member of the network on that alignment. It is the longest job, so it starts first."""
    input:
        planned("network"),
    output:
        cached("network"),
    log:
        logged("network"),
    threads: 1
    priority: 4
    resources:
        mem_mb=project.scaled("network", 1500, per_hour=30),
        runtime=project.scaled("network", 20, per_hour=5),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)
