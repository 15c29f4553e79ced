rule download:
    """Into the cache that projects share. Its progress bar goes to the console."""
    localrule: True
    input:
        planned("download"),
    output:
        f"{project.download_folder}/" + "{name}/source.json",
    log:
        "results/.logs/download-{name}.log",
    threads: 1
    resources:
        mem_mb=project.scaled("download", 500, per_hour=0),
        runtime=project.scaled("download", 240, per_hour=0),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule prepare:
    """One set's audio, at the experiment's rate."""
    input:
        planned("prepare"),
    output:
        cached("prepare"),
    log:
        logged("prepare"),
    threads: project.threads("prepare")
    priority: 3
    resources:
        mem_mb=project.scaled("prepare", 1500, per_hour=10),
        runtime=project.scaled("prepare", 5, per_hour=3),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule noise:
    """One noise, at the experiment's rate."""
    input:
        planned("noise"),
    output:
        cached("noise"),
    log:
        logged("noise"),
    threads: 1
    priority: 3
    resources:
        mem_mb=project.scaled("noise", 1500, per_hour=0),
        runtime=project.scaled("noise", 5, per_hour=0),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule check:
    """Every problem at once, before anything is trained."""
    input:
        planned("check"),
    output:
        cached("check"),
    log:
        logged("check"),
    threads: 1
    priority: 3
    resources:
        mem_mb=project.scaled("check", 500, per_hour=10),
        runtime=project.scaled("check", 5, per_hour=0.1),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)
