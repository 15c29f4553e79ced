"""Improving a sample until it holds its fair share of every label, such as a word or a speaker."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array

MISSING_COST, EXHAUSTED_COST = 1e3, 1e6  # beside the squared distance from a fair share
PARTNERS = 400  # looked at for each swap
PATIENCE, MOST_SWAPS = 300, 5000
MOST_LABELS_MOVED = 100_000  # a speaker of a thousand words is slow to swap


class Label(NamedTuple):
    name: Hashable
    must_appear: bool = False  # in the sample
    must_remain: bool = False  # outside it


class _Sample:
    def __init__(self, units: Sequence[Iterable[Label]], taken: Array) -> None:
        numbers = {Label(None): 0}  # pads the rows below, and costs nothing
        rows = [[numbers.setdefault(label, len(numbers)) for label in unit] for unit in units]
        self.labels = np.zeros((len(rows), max(1, *map(len, rows))), np.int32)
        for index, row in enumerate(rows):
            self.labels[index, : len(row)] = row
        self.taken, self.totals = taken, np.bincount(self.labels.ravel(), minlength=len(numbers))
        self.counts = np.bincount(self.labels[taken].ravel(), minlength=len(numbers))
        self.shares = self.totals * taken.mean()
        self.must_remain = np.array([label.must_remain for label in numbers])
        must_appear = np.array([label.must_appear for label in numbers])
        can_be_spared = self.totals > np.where(self.must_remain, 1, 0)
        self.must_appear = must_appear & can_be_spared

    def cost(self, labels: Array, change: int = 0) -> Array:
        counts = self.counts[labels] + change
        return np.asarray(
            (labels > 0) * np.square(counts - self.shares[labels])
            + MISSING_COST * (self.must_appear[labels] & (counts == 0))
            + EXHAUSTED_COST * (self.must_remain[labels] & (counts == self.totals[labels]))
        )

    def cost_of_moving(self, units: Array, change: int) -> Array:
        labels = self.labels[units]
        return np.asarray((self.cost(labels, change) - self.cost(labels)).sum(axis=-1))

    def move(self, unit: int) -> None:
        self.taken[unit] ^= True
        self.counts[self.labels[unit]] += 1 if self.taken[unit] else -1

    def uneven_labels(self) -> Array:
        """Those that are a whole unit or more from their share, or break a rule."""
        return np.flatnonzero(self.cost(np.arange(len(self.counts))) > 1 - 1e-9)


def balanced(
    units: Sequence[Iterable[Label]], taken: Array, random: np.random.Generator,
    groups: Array | None = None,
) -> Array:  # fmt: skip
    """Swaps units in and out of the mask `taken`. A unit swaps only with one of its group."""
    sample, fruitless = _Sample(units, taken.copy()), 0
    uneven = sample.uneven_labels()
    by_label = np.argsort(sample.labels.ravel(), kind="stable") // sample.labels.shape[1]
    holders = np.split(by_label, np.cumsum(sample.totals)[:-1])
    for _ in range(min(MOST_SWAPS, MOST_LABELS_MOVED // sample.labels.shape[1])):
        if not len(uneven) or (fruitless := fruitless + 1) > PATIENCE:
            break
        label = random.choice(uneven)
        change = 1 if sample.cost(label, 1) < sample.cost(label) else -1
        movable = sample.taken == (change < 0)
        if not len(candidates := holders[label][movable[holders[label]]]):
            continue
        unit = random.choice(candidates)
        partners = np.flatnonzero(
            ~movable if groups is None else ~movable & (groups == groups[unit])
        )
        if not len(partners):
            continue
        partners = random.choice(partners, min(PARTNERS, len(partners)), replace=False)
        first_cost = sample.cost_of_moving(unit, change)
        sample.move(unit)
        costs = first_cost + sample.cost_of_moving(partners, -change)
        # A swap that changes nothing is kept too: it may open the way for one that helps.
        if costs.min() < 1e-6:
            sample.move(partners[costs.argmin()])
            uneven = sample.uneven_labels()
            if costs.min() < -1e-6:
                fruitless = 0
        else:
            sample.move(unit)
    return sample.taken
