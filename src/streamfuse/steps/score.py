"""Gather an experiment's words from every seed and reading, and work out its tables."""

from pathlib import Path

from streamfuse.corpus.summary import Checked
from streamfuse.experiment import Experiment
from streamfuse.methods.model_file import read_description
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.results import description, rows
from streamfuse.results.claim_tables import (
    claim_tables,
    limits_of,
    possible_readings,
    testable_claims,
)
from streamfuse.results.formats import Table, as_csv
from streamfuse.results.overview import Overview, ShownClaim
from streamfuse.results.scores import Scores, Tuned, places_of, tuned_methods
from streamfuse.results.tables import Tables
from streamfuse.storage.values import read_value, write_value


def _hypotheses(path: Path, corpus: Checked) -> list[str]:
    """An utterance that is too short for its words counts as deleted, whatever the method."""
    pairs, too_short = (
        zip(corpus.test, read_value(path, list[str]), strict=True),
        {*corpus.too_short},
    )
    return ["" if said.id in too_short else text for said, text in pairs]


def _tuned_table(scores: Scores) -> Table:
    header, *body = rows.tuned_rows(scores)
    shown = header if len({row[-2:] for row in body}) > 1 else header[:-2]
    listed = [dict(zip(shown, row, strict=False)) for row in body]
    return Table("tuned", "Values chosen on the development set", listed)


def _overview(scores: Scores) -> Overview:
    experiment, corpus = scores.experiment, description.corpus_name(scores)
    tables = Tables(experiment)
    filled = [fill(scores.pooled, corpus) for fill in tables.fillings().values()]
    set_up = [
        table for table in (_tuned_table(scores), description.sets_table(scores)) if table.rows
    ]
    return Overview(
        experiment.name,
        experiment.study,
        corpus,
        description.caveats(scores),
        tables.labels,
        claim_tables(scores, corpus) + filled + set_up,
        as_csv(rows.accuracy_rows(scores)),
        limits_of(scores),
        {x.name: x.meaning for x in possible_readings(experiment) if x.name in experiment.readings},
        [
            ShownClaim(each.name, each.text, each.measure, each.region)
            for each in testable_claims(experiment)
        ],
    )


def run(
    checks: list[Path], recognisers: list[Path], words: list[Path], sensitivities: list[Path],
    scores: Path, overview: Path, experiment: Experiment,
) -> None:  # fmt: skip
    corpora = [read_value(path, Checked) for path in checks]
    by_seed = dict(zip(experiment.seeds, corpora, strict=True))
    decoded = zip(words, places_of(experiment), strict=True)
    tuned = zip(tuned_methods(experiment), map(read_description, recognisers), strict=True)
    found = Scores(
        experiment,
        corpora,
        [_hypotheses(path, by_seed[place.run.seed]) for path, place in decoded],
        [read_value(path, list[SensitivitySums]) for path in sensitivities],
        [Tuned(*which, about.tuned, about.dev_accuracy, about.mean_mask) for which, about in tuned],
    )
    write_value(scores, found)
    write_value(overview, _overview(found))
