"""An experiment's word counts by utterance under one reading, and statistics of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from streamfuse.arrays import Array
from streamfuse.conditions import CLEAN, Condition
from streamfuse.methods.sensitivity import SensitivitySums
from streamfuse.results.intervals import Estimate, Grouping, Jackknife
from streamfuse.storage.store import Entry

MANY_SPEAKERS = 10
Cell = tuple[str, Condition]  # a method in a condition


@dataclass
class Outcomes:
    """Statistics come as the draws of a `Jackknife`."""

    utterances: Sequence[Entry]
    # (utterances, 4): hits, substitutions, deletions and insertions
    counts: Mapping[Cell, Array]
    seeds: Sequence[int]  # of each utterance
    has_unseen_speakers: bool  # none of whom is in the training set
    sensitivities: Mapping[Condition, Sequence[SensitivitySums]] = field(default_factory=dict)
    mean_masks: Mapping[str, float] = field(default_factory=dict)  # by method; the seeds' highest
    is_joined: bool = False

    @classmethod
    def pooled(cls, runs: Sequence[Outcomes]) -> Outcomes:
        """Several seeds as one test set."""
        return cls(
            [each for run in runs for each in run.utterances],
            {cell: np.concatenate([run.counts[cell] for run in runs]) for cell in runs[0].counts},
            [seed for run in runs for seed in run.seeds],
            all(run.has_unseen_speakers for run in runs),
            {c: [x for run in runs for x in run.sensitivities[c]] for c in runs[0].sensitivities},
            {name: max(run.mean_masks[name] for run in runs) for name in runs[0].mean_masks},
            runs[0].is_joined,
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

    @cached_property
    def speakers(self) -> int:
        return len({each.speaker for each in self.utterances})

    @property
    def unit(self) -> str:
        """Unseen speakers stand for other speakers, however few they are."""
        fewest = 2 if self.has_unseen_speakers else MANY_SPEAKERS
        return "speakers" if self.speakers >= fewest else "utterances"

    @property
    def varied(self) -> str:
        """What the intervals allow for."""
        return self.unit + (" and seeds" if len(set(self.seeds)) > 1 else "")

    @cached_property
    def jackknife(self) -> Jackknife:
        seeds = len(set(self.seeds))
        if self.unit == "speakers":
            units = Grouping([each.speaker for each in self.utterances])
        else:  # each seed joins the same recordings into other strings
            units = Grouping([each.id for each in self.utterances], seeds if self.is_joined else 1)
        # The rule of three: what never happens in n words may still happen in 3 of them.
        least_margin = 300 * seeds / max(int(self.words.sum()), 1)
        return Jackknife([units, Grouping(self.seeds)], least_margin)

    def ratio(self, numerators: Array, denominators: Array) -> Array:
        """Draws of a percentage, from each utterance's part of it."""
        top, bottom = map(self.jackknife.totals, (numerators, denominators))
        return np.asarray(100 * top / np.where(bottom > 0, bottom, np.inf))

    def net_hits(self, method: str, condition: Condition) -> Array:
        counts = self.counts[method, condition]
        return np.asarray(counts[:, 0] - counts[:, 3])

    def accuracy(self, method: str, conditions: Sequence[Condition]) -> Array:
        """Draws of the mean over conditions."""
        total = np.sum([self.net_hits(method, condition) for condition in conditions], axis=0)
        return self.ratio(total, self.words * len(conditions))

    def estimated_accuracy(self, method: str, conditions: Sequence[Condition]) -> Estimate:
        estimate = self.jackknife.estimate(self.accuracy(method, conditions))
        return estimate._replace(high=min(estimate.high, 100.0))

    def ranks(self, methods: Sequence[str], condition: Condition) -> tuple[Array, Array]:
        """Whether each method is top and bottom ranked on each utterance. Ties count for each."""
        scores = np.array([self.net_hits(method, condition) for method in methods])
        return scores == scores.max(axis=0), scores == scores.min(axis=0)
