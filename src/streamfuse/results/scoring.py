"""Word counts as HTK's HResults makes them."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

SUBSTITUTION_COST, GAP_COST = 10, 7
Pair = tuple[str | None, str | None]


class Counts(NamedTuple):
    hits: int
    substitutions: int
    deletions: int
    insertions: int

    @property
    def words(self) -> int:
        return self.hits + self.substitutions + self.deletions

    @property
    def accuracy(self) -> float:
        """NaN if nothing was said."""
        return 100 * (self.hits - self.insertions) / self.words if self.words else math.nan


def align(reference: Sequence[str], hypothesis: Sequence[str]) -> list[Pair]:
    """Pairs of said and heard words; None stands for a gap."""
    costs = [[GAP_COST * j for j in range(len(hypothesis) + 1)]]
    for said in reference:
        above, row = costs[-1], [costs[-1][0] + GAP_COST]
        for j, heard in enumerate(hypothesis):
            paired = above[j] + SUBSTITUTION_COST * (said != heard)
            row.append(min(paired, above[j + 1] + GAP_COST, row[j] + GAP_COST))
        costs.append(row)
    pairs: list[Pair] = []
    i, j = len(reference), len(hypothesis)
    while i or j:
        differ = i and j and reference[i - 1] != hypothesis[j - 1]
        if i and j and costs[i][j] == costs[i - 1][j - 1] + SUBSTITUTION_COST * differ:
            i, j = i - 1, j - 1
            pairs.append((reference[i], hypothesis[j]))
        elif j and costs[i][j] == costs[i][j - 1] + GAP_COST:
            j -= 1
            pairs.append((None, hypothesis[j]))
        else:
            i -= 1
            pairs.append((reference[i], None))
    return pairs[::-1]


def count_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> Counts:
    if reference == hypothesis:
        return Counts(len(reference), 0, 0, 0)
    pairs = align(reference, hypothesis)
    hits = sum(said == heard for said, heard in pairs)
    deletions, insertions = len(pairs) - len(hypothesis), len(pairs) - len(reference)
    return Counts(hits, len(reference) - hits - deletions, deletions, insertions)


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))
