"""The papers that are replicated. Each module here defines a `STUDY`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from streamfuse.conditions import Condition
from streamfuse.methods.method import Method
from streamfuse.parts import Parts
from streamfuse.results.outcomes import Cell, Outcomes
from streamfuse.results.verdicts import Claim

# Our generated noises, and the NOISEX-92 ones whose published figures stand beside them.
STANDS_FOR = {"hiss": "white", "engine": "f16", "workshop": "factory1"}


@dataclass(frozen=True)
class Reading:
    """One way to settle what a paper leaves open."""

    name: str
    applied_to: Callable[[Method], Method] = lambda method: method


class AccuracyTable(NamedTuple):
    """It shows those of its methods that were run."""

    name: str
    title: str
    methods: Sequence[str]
    conditions: Sequence[Condition]


class RankingTable(NamedTuple):
    name: str
    title: str
    conditions: Sequence[Condition]


@dataclass(frozen=True)
class Study:
    citation: str
    corpus_format: str  # the paper's own corpus
    training_utterances: int  # that the paper had of it

    # What an experiment gets unless it says otherwise.
    noises: list[str]
    snrs_db: list[float | None]  # None for clean speech
    methods: list[str]
    sample_rate: int
    mixtures: int
    silence_factor: int

    readings: list[Reading]
    tables: Callable[[list[Condition]], Iterable[AccuracyTable | RankingTable]]
    claims: Callable[[Outcomes, list[str]], Iterable[Claim]]  # given the methods that are ranked
    accuracies: Mapping[Cell, float]  # as published
    ranks: Mapping[Cell, tuple[float, float]] = field(default_factory=dict)  # % top and bottom
    ranked_methods: Sequence[str] = ()  # if the paper ranks only some

    def ranked(self, rankable: list[str]) -> list[str]:
        papers = [method for method in rankable if method in self.ranked_methods]
        return papers if len(papers) > 1 else rankable


def as_in_the_paper(method: str, condition: Condition) -> Cell:
    """The cell whose published figure stands beside this one."""
    return method, replace(condition, noise=STANDS_FOR.get(condition.noise, condition.noise))


def printed(rows: Mapping[str, str], conditions: Sequence[Condition]) -> dict[Cell, float]:
    """From a row of figures for each method, with a dash where the paper has none."""
    return {
        (method, condition): float(figure)
        for method, row in rows.items()
        for condition, figure in zip(conditions, row.split(), strict=True)
        if figure != "-"
    }


STUDIES = Parts[Study](__name__, "STUDY")
