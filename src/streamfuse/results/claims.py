"""What a paper claims, in a form that an experiment can test."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mean
from typing import NamedTuple

from streamfuse.arrays import Array
from streamfuse.conditions import Condition
from streamfuse.results.outcomes import Cell, Outcomes

# In points of accuracy. Zhang calls methods similar that are up to 1.8 apart in a noise.
SIMILAR_MARGIN, MATCH_MARGIN = 2.0, 1.0
# Our generated noises, and the NOISEX-92 ones whose published figures stand beside them.
STANDS_FOR = {"hiss": "white", "engine": "f16", "workshop": "factory1"}


class Region(NamedTuple):
    """Where a claim puts an effect, in points."""

    low: float
    high: float = math.inf

    def __str__(self) -> str:
        is_open = self.high == math.inf
        return f"above {self.low:g}" if is_open else f"between {self.low:g} and {self.high:g}"


BEATS, MATCHES = Region(0), Region(-MATCH_MARGIN)
SIMILAR, COSTS_LITTLE = Region(-SIMILAR_MARGIN, SIMILAR_MARGIN), Region(-SIMILAR_MARGIN)


class Contrast(NamedTuple):
    draws: Callable[[Outcomes], Array]
    published: float | None = None
    rival: str = ""


class Part(NamedTuple):
    """A claim in one condition, say. It has a contrast for each rival, and the weakest counts."""

    label: str
    contrasts: Sequence[Contrast]
    is_judged: bool = True  # or it is only shown


@dataclass(frozen=True)
class Claim:
    """It holds only if each of its parts does."""

    name: str  # of its figure
    text: str
    measure: str
    region: Region
    methods: Sequence[str]  # that it is about
    parts: Sequence[Part]  # none, if the experiment lacks the conditions
    obstacle: Callable[[Outcomes], str] = lambda outcomes: ""  # why these results cannot test it
    remark: Callable[[Outcomes], str] = lambda outcomes: ""  # what its reader must know of them

    def is_testable(self, methods: Sequence[str]) -> bool:
        return bool(self.parts) and set(self.methods) <= set(methods)


def as_in_the_paper(method: str, condition: Condition) -> Cell:
    """The cell whose published figure stands beside this one."""
    return method, replace(condition, noise=STANDS_FOR.get(condition.noise, condition.noise))


def published_lead(
    figures: Mapping[Cell, float], method: str, rival: str, conditions: Sequence[Condition]
) -> float | None:
    """In these conditions. For a noise that the paper lacks, in its own noises at that SNR."""
    shared = [each for name, each in figures if name == method and (rival, each) in figures]
    leads = []
    for condition in conditions:
        same = [each for each in shared if each == as_in_the_paper(method, condition)[1]]
        if not (alike := same or [each for each in shared if each.snr_db == condition.snr_db]):
            return None
        leads.append(mean(figures[method, each] - figures[rival, each] for each in alike))
    return mean(leads)


def accuracy_lead(
    figures: Mapping[Cell, float], method: str, rival: str, conditions: Sequence[Condition]
) -> Contrast:
    def draws(outcomes: Outcomes) -> Array:
        return outcomes.accuracy(method, conditions) - outcomes.accuracy(rival, conditions)

    return Contrast(draws, published_lead(figures, method, rival, conditions), rival)
