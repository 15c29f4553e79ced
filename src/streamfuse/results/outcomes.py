"""An experiment's word counts by utterance, and the paired bootstrap over them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.seeds import random_for

RESAMPLES = 2000
MIN_SPEAKERS = 10  # with fewer, utterances are resampled
CLEAN = ("none", "clean")
RANKED_BY_JOSHI = ("mfcc", "cmn", "md", "cor-md-mfcc", "cor-md-cmn")
Condition = tuple[str, str]  # noise and SNR


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Array) -> "Estimate":
        return cls(float(draws[0]), *map(float, np.percentile(draws[1:], [2.5, 97.5])))


class Outcomes:
    """Statistics come as draws: the observed value, then its value in each resample.

    Every draw uses the same resample for all methods and conditions, so differences are paired.
    """

    def __init__(
        self, counts: dict[tuple[str, Condition], Array], speakers: Sequence[str],
        origins: dict[str, str], seed: int,
    ) -> None:  # fmt: skip
        """Counts are (utterances, 4): hits, substitutions, deletions and insertions."""
        self.counts, self.origins = counts, origins
        self.conditions = list(dict.fromkeys(condition for _, condition in counts))
        self.noisy = [condition for condition in self.conditions if condition != CLEAN]
        self.words = next(iter(counts.values()))[:, :3].sum(axis=1)
        self.unit = "speakers" if len(set(speakers)) >= MIN_SPEAKERS else "utterances"
        by_speaker = np.unique(speakers, return_inverse=True)[1]
        self._units = by_speaker if self.unit == "speakers" else np.arange(len(speakers))
        size = int(self._units.max()) + 1
        resamples = random_for(seed, "bootstrap").multinomial(
            size, np.full(size, 1 / size), RESAMPLES
        )
        self._weights = np.vstack([np.ones(size), resamples])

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

    def ranked_methods(self, study: str) -> list[str]:
        rankable = [method for method, origin in self.origins.items() if origin != "reference"]
        papers = [method for method in rankable if method in RANKED_BY_JOSHI]
        return papers if study == "joshi" and len(papers) > 1 else rankable

    def ranks(self, methods: Sequence[str], condition: Condition) -> tuple[Array, Array]:
        """Whether each method is top and bottom ranked on each utterance. Ties count for each."""
        scores = np.array([self.net_hits(method, condition) for method in methods])
        return scores == scores.max(axis=0), scores == scores.min(axis=0)
