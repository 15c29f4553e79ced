"""The rows of accuracy.csv, utterances.csv and rankings.csv, each with its header first."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from streamfuse.arrays import Json
from streamfuse.results.outcomes import Condition, Estimate, Outcomes
from streamfuse.results.published import published_accuracy

Rows = Iterator[Sequence[Any]]
Hypotheses = Mapping[tuple[str, Condition], Sequence[str]]


def accuracy_rows(name: str, study: str, outcomes: Outcomes) -> Rows:
    yield (
        *("experiment", "method", "origin", "noise", "snr", "words", "hits", "substitutions"),
        *("deletions", "insertions", "accuracy", "ci_low", "ci_high", "published"),
    )
    for (method, condition), counts in outcomes.counts.items():
        yield (
            *(name, method, outcomes.origins[method], *condition, outcomes.words.sum()),
            *counts.sum(axis=0),
            *Estimate.of(outcomes.accuracy(method, [condition])),
            published_accuracy(study, method, *condition),
        )


def utterance_rows(utterances: Sequence[Json], hypotheses: Hypotheses, outcomes: Outcomes) -> Rows:
    yield "utterance", "speaker", "method", "noise", "snr", "reference", "hypothesis", "accuracy"
    for (method, condition), texts in hypotheses.items():
        net_hits = outcomes.net_hits(method, condition).tolist()
        for said, text, net in zip(utterances, texts, net_hits, strict=True):
            accuracy = 100 * net / len(said["words"]) if said["words"] else None
            yield (
                said["id"],
                said["speaker"],
                method,
                *condition,
                " ".join(said["words"]),
                text,
                accuracy,
            )


def ranking_rows(study: str, outcomes: Outcomes) -> Rows:
    yield "noise", "snr", "method", "top", "top_percent", "bottom", "bottom_percent"
    methods = outcomes.ranked_methods(study)
    for condition in outcomes.conditions if methods else []:
        for method, top, bottom in zip(methods, *outcomes.ranks(methods, condition), strict=True):
            yield *condition, method, top.sum(), 100 * top.mean(), bottom.sum(), 100 * bottom.mean()
