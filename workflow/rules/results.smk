rule tables:
    """One experiment's accuracies, rankings, tables and models."""
    input:
        planned("tables"),
    output:
        "results/{experiment}/cache/tables.json",
        "results/{experiment}/accuracy.csv",
        "results/{experiment}/utterances.csv",
        "results/{experiment}/rankings.csv",
        "results/{experiment}/tuned.csv",
        "results/{experiment}/manifest.csv",
        "results/{experiment}/timings.csv",
        "results/{experiment}/corpus.md",
        "results/{experiment}/provenance.json",
        directory("results/{experiment}/tables"),
        directory("results/{experiment}/models"),
    log:
        "results/{experiment}/logs/tables.log",
    threads: 1
    resources:
        mem_mb=project.scaled("tables", 1500, per_hour=20),
        runtime=project.scaled("tables", 5, per_hour=0.5),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule report:
    """One experiment's page and figures."""
    input:
        planned("report"),
    output:
        "results/{experiment}/cache/report.json",
        "results/{experiment}/report.html",
        directory("results/{experiment}/figures"),
        directory("results/{experiment}/examples"),
    log:
        "results/{experiment}/logs/report.log",
    threads: 1
    resources:
        mem_mb=project.scaled("report", 1500, per_hour=20),
        runtime=project.scaled("report", 5, per_hour=0.5),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)


rule summary:
    """The index page, and the accuracies of the experiments asked for."""
    localrule: True
    input:
        planned("summary"),
    output:
        SUMMARY,
        "results/accuracy.csv",
        "results/report.html",
    log:
        "results/.logs/summary.log",
    threads: 1
    resources:
        mem_mb=project.scaled("summary", 500, per_hour=0),
        runtime=project.scaled("summary", 5, per_hour=0),
    run:
        run_job(input[0], threads, log[0], resources.tmpdir)
