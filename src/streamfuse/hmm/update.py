"""The maximisation step of Baum-Welch, and growing mixtures by splitting."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.statistics import split_sums

VARIANCE_FLOOR = 0.01  # of the global variance
SMALLEST_VARIANCE = 1e-6  # for a component that never varies
TRANSITION_FLOOR = 1e-3
MIN_FRAMES_TO_KEEP = 3
MIN_FRAMES_TO_SPLIT = 20
SPLIT_DEVIATIONS = 0.2
# Early passes soften the scores, so that states do not settle on the first frames they meet.
ANNEALING = (0.05, 0.1, 0.2, 0.4)
PASSES, SINGLE_GAUSSIAN_PASSES = 16, 6


def schedule(mixtures: int) -> list[int]:
    """Gaussians per state in each pass, doubling: 6, 3 and 7 passes for 1, 2 and 3."""
    sizes = [1 << power for power in range(1, (mixtures - 1).bit_length())]
    each = min(3, (PASSES - SINGLE_GAUSSIAN_PASSES) // (len(sizes) + 1))
    growing = [1] * SINGLE_GAUSSIAN_PASSES + [size for size in sizes for _ in range(each)]
    return growing + [mixtures] * (PASSES - len(growing))


def _selected(mixtures: Mixtures, rows: Array, weights: Array) -> Mixtures:
    """The Gaussians at the sorted `rows`, with these weights scaled to sum to one per state."""
    owners = mixtures.owners[rows]
    return mixtures._replace(
        first=np.searchsorted(owners, np.arange(len(mixtures.first))),
        weights=weights / np.bincount(owners, weights)[owners],
        means=mixtures.means[rows],
        variances=mixtures.variances[rows],
    )


def update_mixtures(mixtures: Mixtures, sums: Array) -> tuple[Mixtures, Array]:
    """New mixtures and each state's frame count. Starved Gaussians go; a state keeps its best."""
    counts, first, second = split_sums(sums)
    total = counts.sum()
    overall = second.sum(axis=0) / total - np.square(first.sum(axis=0) / total)
    fed, divisor = counts >= MIN_FRAMES_TO_KEEP, np.maximum(counts, 1e-10)
    means = np.where(counts > 0.5, first / divisor, mixtures.means)
    variances = np.where(fed, second / divisor - np.square(means), overall)
    variances = np.maximum(variances, np.maximum(VARIANCE_FLOOR * overall, SMALLEST_VARIANCE))
    starts, counts = mixtures.first[:-1], counts[:, 0]
    rows = np.flatnonzero(
        fed[:, 0] | (counts == np.maximum.reduceat(counts, starts)[mixtures.owners])
    )
    updated = mixtures._replace(means=means, variances=variances)
    return _selected(updated, rows, divisor[rows, 0]), np.add.reduceat(counts, starts)


def update_transitions(transitions: Array, counts: Array) -> Array:
    counts = counts + 1e-3 * transitions  # a row that was never used stays as it is
    floored = np.maximum(
        counts / counts.sum(axis=1, keepdims=True), TRANSITION_FLOOR * (transitions > 0)
    )
    return np.asarray(floored / floored.sum(axis=1, keepdims=True))


def split(mixtures: Mixtures, state_frames: Array, targets: Array) -> Mixtures:
    """Split each state's heaviest Gaussians until it has its target or too few frames."""
    while True:
        owners, sizes = mixtures.owners, np.diff(mixtures.first)
        rank = np.empty_like(owners)
        rank[np.lexsort((-mixtures.weights, owners))] = (
            np.arange(len(owners)) - mixtures.first[owners]
        )
        has_frames = mixtures.weights * state_frames[owners] >= MIN_FRAMES_TO_SPLIT
        chosen = has_frames & (rank < (targets - sizes)[owners])
        if not chosen.any():
            return mixtures
        rows = np.repeat(np.arange(len(owners)), 1 + chosen)
        mixtures = _selected(mixtures, rows, (mixtures.weights / (1 + chosen))[rows])
        side = chosen[rows] * np.where(np.diff(rows, prepend=-1), 1, -1)
        shift = SPLIT_DEVIATIONS * side[:, None] * np.sqrt(mixtures.variances)
        mixtures = mixtures._replace(means=mixtures.means + shift)
