"""An experiment's word counts by utterance, and the paired bootstrap over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.conditions import CLEAN, Condition
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.seeds import random_for
from streamfuse.storage.store import Entry

RESAMPLES = 2000
MIN_SPEAKERS = 10  # with fewer, utterances are resampled
Cell = tuple[str, Condition]  # a method in a condition


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Array) -> Estimate:
        return cls(float(draws[0]), *map(float, np.percentile(draws[1:], [2.5, 97.5])))


@dataclass
class Outcomes:
    """Statistics come as draws: the observed value, then its value in each resample.

    Every draw uses the same resample for all methods and conditions, so differences are paired.
    """

    utterances: Sequence[Entry]
    # (utterances, 4): hits, substitutions, deletions and insertions
    counts: Mapping[Cell, Array]
    seed: int
    sensitivities: Mapping[Condition, Sequence[SensitivitySums]] = field(default_factory=dict)

    @classmethod
    def pooled(cls, runs: Sequence[Outcomes]) -> Outcomes:
        """Several seeds as one test set. An utterance that they share is still resampled as one."""
        return cls(
            [each for run in runs for each in run.utterances],
            {cell: np.concatenate([run.counts[cell] for run in runs]) for cell in runs[0].counts},
            runs[0].seed,
            {c: [x for run in runs for x in run.sensitivities[c]] for c in runs[0].sensitivities},
        )

    @cached_property
    def conditions(self) -> list[Condition]:
        return list(dict.fromkeys(condition for _, condition in self.counts))

    @property
    def noisy(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition != CLEAN]

    @cached_property
    def words(self) -> Array:
        return np.asarray(next(iter(self.counts.values()))[:, :3].sum(axis=1))

    @property
    def unit(self) -> str:
        speakers = {each.speaker for each in self.utterances}
        return "speakers" if len(speakers) >= MIN_SPEAKERS else "utterances"

    @cached_property
    def _units(self) -> Array:
        """The number of each utterance's unit."""
        if self.unit == "speakers":
            return np.unique([each.speaker for each in self.utterances], return_inverse=True)[1]
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(each.id, len(numbers)) for each in self.utterances])

    @cached_property
    def _weights(self) -> Array:
        size, random = int(self._units.max()) + 1, random_for(self.seed, "bootstrap")
        return np.vstack(
            [np.ones(size), random.multinomial(size, np.full(size, 1 / size), RESAMPLES)]
        )

    def ratio(self, numerators: Array, denominators: Array) -> Array:
        """Draws of a percentage, from each utterance's part of it."""
        top, bottom = (
            self._weights @ np.bincount(self._units, x) for x in (numerators, denominators)
        )
        return np.asarray(100 * top / np.maximum(bottom, 1e-12))

    def net_hits(self, method: str, condition: Condition) -> Array:
        counts = self.counts[method, condition]
        return np.asarray(counts[:, 0] - counts[:, 3])

    def accuracy(self, method: str, conditions: Sequence[Condition]) -> Array:
        """Draws of the mean over conditions."""
        total = np.sum([self.net_hits(method, condition) for condition in conditions], axis=0)
        return self.ratio(total, self.words * len(conditions))

    def lead(
        self, method: str, rivals: Sequence[str], conditions: Sequence[Condition]
    ) -> Array | None:
        """Draws of the method's accuracy minus the best rival's, if all of them were run."""
        cells = [(name, condition) for name in (method, *rivals) for condition in conditions]
        if not cells or any(cell not in self.counts for cell in cells):
            return None
        best = np.max([self.accuracy(rival, conditions) for rival in rivals], axis=0)
        return np.asarray(self.accuracy(method, conditions) - best)

    def ranks(self, methods: Sequence[str], condition: Condition) -> tuple[Array, Array]:
        """Whether each method is top and bottom ranked on each utterance. Ties count for each."""
        scores = np.array([self.net_hits(method, condition) for method in methods])
        return scores == scores.max(axis=0), scores == scores.min(axis=0)
