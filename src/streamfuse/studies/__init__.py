"""The papers that are replicated. Each module here defines a `STUDY`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from streamfuse.conditions import Condition
from streamfuse.methods.method import Method
from streamfuse.parts import Parts
from streamfuse.results.claims import Claim
from streamfuse.results.outcomes import Cell

SUBTRACTION = "subtraction"  # the one choice that an experiment can also make for itself


@dataclass(frozen=True)
class Reading:
    """One way to settle what a paper leaves open."""

    name: str
    choice: str  # the one in which it differs from the study's first reading
    meaning: str
    applied_to: Callable[[Method], Method] = lambda method: method


TUNED_FLOOR = Reading("mel-tuned", SUBTRACTION, "Mel subtraction, with one floor from a list")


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
    claims: Callable[[list[Condition], list[str]], Iterable[Claim]]  # given also the ranked methods
    accuracies: Mapping[Cell, float]  # as published
    ranks: Mapping[Cell, tuple[float, float]] = field(default_factory=dict)  # % top and bottom
    ranked_methods: Sequence[str] = ()  # if the paper ranks only some
    also_reads: Callable[[Method], bool] = lambda method: False  # others that follow the readings

    @property
    def papers_methods(self) -> set[str]:
        return {method for method, _ in self.accuracies}

    def readings_with(self, has_own_floors: bool) -> list[Reading]:
        """An experiment that lists floors has settled the subtraction for itself."""
        others = [each for each in self.readings if each.choice != SUBTRACTION]
        return (
            [TUNED_FLOOR, *others] if has_own_floors and others != self.readings else self.readings
        )

    def ranked(self, rankable: list[str]) -> list[str]:
        papers = [method for method in rankable if method in self.ranked_methods]
        return papers if len(papers) > 1 else rankable


def printed(rows: Mapping[str, str], conditions: Sequence[Condition]) -> dict[Cell, float]:
    """From a row of figures for each method, with a dash where the paper has none."""
    return {
        (method, condition): float(figure)
        for method, row in rows.items()
        for condition, figure in zip(conditions, row.split(), strict=True)
        if figure != "-"
    }


STUDIES = Parts[Study](__name__, "STUDY")
