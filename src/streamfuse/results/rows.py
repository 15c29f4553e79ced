"""The rows of the published CSV files, each with its header first."""

from collections.abc import Iterator, Sequence
from typing import Any

from streamfuse.conditions import CLEAN
from streamfuse.corpus.summary import ManifestRow
from streamfuse.experiment import Experiment
from streamfuse.results.claims import as_in_the_paper
from streamfuse.results.outcomes import Outcomes
from streamfuse.results.scores import Scores, runs_of
from streamfuse.results.scoring import Counts
from streamfuse.studies import STUDIES

Rows = Iterator[Sequence[Any]]
ACCURACY_COLUMNS = (
    *("experiment", "method", "origin", "noise", "snr", "words", *Counts._fields),
    *("accuracy", "ci_low", "ci_high", "published"),
)
TUNED_COLUMNS = ("method", "setting", "value", "grid", "dev_accuracy", "seed", "reading")


def _cells(experiment: Experiment, outcomes: Outcomes, *run: object) -> Rows:
    origins = {each.name: each.origin for each in experiment.contenders}
    for (method, condition), counts in outcomes.counts.items():
        yield (
            *(experiment.name, method, origins[method], condition.noise, condition.snr),
            outcomes.words.sum(),
            *counts.sum(axis=0),
            *outcomes.estimated_accuracy(method, [condition]),
            STUDIES[experiment.study].accuracies.get(as_in_the_paper(method, condition)),
            *run,
            *condition.further.values(),
        )


def accuracy_rows(scores: Scores) -> Rows:
    yield *ACCURACY_COLUMNS, *CLEAN.further
    yield from _cells(scores.experiment, scores.pooled)


def run_rows(scores: Scores) -> Rows:
    yield *ACCURACY_COLUMNS, "seed", "reading", *CLEAN.further
    for run in runs_of(scores.experiment):
        yield from _cells(scores.experiment, scores.outcomes(run), run.seed, run.reading)


def utterance_rows(scores: Scores) -> Rows:
    yield (
        *("utterance", "speaker", "method", "noise", "snr", "reference", "hypothesis", "accuracy"),
        *(*Counts._fields, "seed", *CLEAN.further),
    )
    for run in scores.main_runs:
        outcomes = scores.outcomes(run)
        for (method, condition), texts in scores.texts(run).items():
            cell = method, condition.noise, condition.snr
            further = condition.further.values()
            counts = map(Counts._make, outcomes.counts[method, condition].tolist())
            for said, text, count in zip(outcomes.utterances, texts, counts, strict=True):
                yield (
                    *(said.id, said.speaker, *cell, " ".join(said.words), text),
                    count.accuracy if said.words else None,
                    *(*count, run.seed, *further),
                )


def ranking_rows(outcomes: Outcomes, methods: list[str]) -> Rows:
    yield "noise", "snr", "method", "top", "top_percent", "bottom", "bottom_percent", *CLEAN.further
    for condition in outcomes.conditions if methods else []:
        for method, top, bottom in zip(methods, *outcomes.ranks(methods, condition), strict=True):
            yield (
                *(condition.noise, condition.snr, method),
                *(top.sum(), 100 * top.mean(), bottom.sum(), 100 * bottom.mean()),
                *condition.further.values(),
            )


def tuned_rows(scores: Scores) -> Rows:
    yield TUNED_COLUMNS
    for run, method, choices, dev_accuracy, _ in scores.tuned:
        cells = [
            (name, str(choice.value), " ".join(map(str, choice.grid)))
            for name, choice in choices.items()
        ]
        for setting in cells or [("", "", "")]:
            yield method, *setting, dev_accuracy, run.seed, run.reading


def manifest_rows(scores: Scores) -> Rows:
    yield *ManifestRow._fields, "seed"
    for seed in scores.experiment.seeds:
        yield from ((*row, seed) for row in scores.corpus(seed).manifest)
