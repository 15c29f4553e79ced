"""Published files are marked `update`, or Snakemake would delete a user's before its job."""

from streamfuse.report.contents import EXAMPLES

EXAMPLE_FILES = [f"results/{{experiment}}/examples/{n}" for n in range(1, EXAMPLES + 1)]


rule score:
    """All of an experiment's words, scored. The tables, figures and pages are drawn from these."""
    input:
        checks=lambda w: [fill(rules.check.output.checked, w, seed=x) for x in experiment(w).seeds],
        recognisers=all_recognisers,
        words=lambda w: [words_at(w, place) for place in places_of(experiment(w))],
        sensitivities=all_sensitivities,
        stale=if_stale("score"),
    output:
        scores="results/{experiment}/cache/scores.json",
        overview="results/{experiment}/.streamfuse/overview.json",
    params:
        experiment=experiment,
        command=command("score"),
    log: "results/{experiment}/logs/score.log"
    resources: mem_mb=scaled(1500, 20, of="train"), runtime=scaled(5, 0.5, of="train")
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule model:
    """One method's recogniser, of the first seed and reading."""
    localrule: True
    input:
        recogniser=lambda w: first_run_recogniser(w, w.method),
        stale=if_stale("model"),
    output:
        model=update("results/{experiment}/models/{method}.h5"),
    params:
        command=command("model"),
    log: "results/{experiment}/logs/model/{method}.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule table:
    """One table."""
    localrule: True
    input:
        overview=rules.score.output.overview,
        stale=if_stale("table"),
    output:
        csv=shown("results/{experiment}/tables/{table}.csv", table="{table}"),
        markdown=update("results/{experiment}/tables/{table}.md"),
        latex=update("results/{experiment}/tables/{table}.tex"),
    params:
        name=lambda w: among("table", w.table, Tables(experiment(w)).names),
        command=command("table"),
    log: "results/{experiment}/logs/table/{table}.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule tables:
    """Accuracies, rankings and the rest. It also removes files that are no longer wanted."""
    localrule: True
    input:
        scores=rules.score.output.scores,
        after=before("tables", lambda w: models(w) + tables(w)),
        stale=if_stale("tables"),
    output:
        accuracy=shown("results/{experiment}/accuracy.csv", table="accuracy"),
        runs=update("results/{experiment}/runs.csv"),
        utterances=update("results/{experiment}/utterances.csv"),
        rankings=update("results/{experiment}/rankings.csv"),
        tuned=update("results/{experiment}/tuned.csv"),
        manifest=update("results/{experiment}/manifest.csv"),
        timings=update("results/{experiment}/timings.csv"),
        corpus=update("results/{experiment}/corpus.md"),
        provenance=update("results/{experiment}/provenance.json"),
    params:
        current=lambda w: [os.path.basename(x) for x in models(w) + tables(w) + figures(w)],
        command=command("tables"),
    log: "results/{experiment}/logs/tables.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule figure:
    """One figure."""
    localrule: True
    input:
        scores=rules.score.output.scores,
        rejection=model_to_draw,
        stale=if_stale("figure"),
    output:
        svg=shown("results/{experiment}/figures/{figure}.svg", figure="{figure}"),
        pdf=update("results/{experiment}/figures/{figure}.pdf"),
    params:
        name=lambda w: among("figure", w.figure, figure_captions(experiment(w))),
        command=command("figure"),
    log: "results/{experiment}/logs/figure/{figure}.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule claim_figure:
    """One claim's effect under each reading."""
    localrule: True
    input:
        overview=rules.score.output.overview,
        stale=if_stale("claim_figure"),
    output:
        svg=shown("results/{experiment}/figures/claim-{claim}.svg", figure="claim-{claim}"),
        pdf=update("results/{experiment}/figures/claim-{claim}.pdf"),
    params:
        name=lambda w: among("testable claim", w.claim, claim_names(w)),
        command=command("claim_figure"),
    log: "results/{experiment}/logs/claim_figure/{claim}.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule examples:
    """A few utterances to listen to and look at."""
    localrule: True
    input:
        speech=lambda w: prepared(first_seed(w), "test"),
        mixtures=example_mixtures,
        after=before("examples", lambda w: checked(first_seed(w))),
        stale=if_stale("examples"),
    output:
        clean=[update(f"{start}-clean.wav") for start in EXAMPLE_FILES],
        noisy=[update(f"{start}-noisy.wav") for start in EXAMPLE_FILES],
        pictures=[update(f"{start}.png") for start in EXAMPLE_FILES],
    params:
        command=command("examples"),
    log: "results/{experiment}/logs/examples.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule report:
    """One experiment's page."""
    localrule: True
    input:
        scores=rules.score.output.scores,
        overview=rules.score.output.overview,
        after=before("report", linked_from_report),
        stale=if_stale("report"),
    output:
        page=update("results/{experiment}/report.html"),
    params:
        command=command("report"),
    log: "results/{experiment}/logs/report.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"


rule summary:
    """The index page, and the accuracies of the experiments asked for."""
    localrule: True
    input:
        overviews=lambda w: of_each_asked(rules.score.output.overview),
        after=before("summary", lambda w: of_each_asked(rules.report.output.page)),
        stale=if_stale("summary"),
    output:
        accuracy=update("results/accuracy.csv"),
        page=update("results/report.html"),
        headlines="results/.streamfuse/headlines.txt",
    params:
        others=earlier_overviews,
        command=command("summary"),
    log: "results/.logs/summary.log"
    conda: own_environment
    shell: "{params.command} > {log:q} 2>&1"
