"""95% intervals that allow both for the choice of test speech and for the seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class Grouping(NamedTuple):
    labels: Sequence[str] | Sequence[int]  # of each utterance: its speaker, say, or its seed
    repeats: int = 1  # how often the same speech comes again under other labels


class Jackknife:
    """A statistic comes as draws: its value, then its value without each group in turn.

    Every statistic leaves out the same groups, so the difference of two is paired.
    """

    def __init__(self, groupings: Sequence[Grouping], least_margin: float = 0) -> None:
        varied = [each for each in groupings if len(set(each.labels)) > 1]
        self._groupings = [np.unique(each.labels, return_inverse=True)[1] for each in varied]
        self._repeats, self._least_margin = [each.repeats for each in varied], least_margin

    def totals(self, values: Array) -> Array:
        """Draws of the sum of a value of each utterance."""
        left_out = [np.bincount(grouping, values) for grouping in self._groupings]
        return np.asarray(np.sum(values) - np.concatenate([[0], *left_out]))

    def estimate(self, draws: Array) -> Estimate:
        """The groupings' variances add. With few groups the interval is wide, as Student's is."""
        from scipy.special import stdtrit  # slow to load, and a run with nothing to do needs none

        value, sizes = float(draws[0]), np.array([each.max() + 1 for each in self._groupings], int)
        parts = np.split(draws[1:], np.cumsum(sizes))[:-1]
        variances = (sizes - 1) * np.array([part.var() for part in parts]) * self._repeats
        margin = self._least_margin
        if variances.sum() > 1e-18:
            freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()  # Satterthwaite's
            margin = max(margin, float(stdtrit(freedom, 0.975) * np.sqrt(variances.sum())))
        return Estimate(value, value - margin, value + margin)
