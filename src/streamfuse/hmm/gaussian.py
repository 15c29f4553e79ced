"""Plain Gaussian mixtures. Terms are a and b of the deviation z = a x + b, with N ~ exp(-z^2)."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper
from streamfuse.compute.lane_math import exp, log
from streamfuse.compute.lanes import Lanes, fill, load, maximum, store
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.scorer import GAUSSIAN_KIND, Scorer
from streamfuse.limits import MAX_MIXTURES

TILE = 4
GAUSSIAN_ROWS = 2 * MAX_MIXTURES + TILE  # of scratch space: silence may have twice the mixtures


def log_peaks(mixtures: Mixtures) -> Array:
    """(gaussians, components): each log density at its mean."""
    return np.asarray(-0.5 * np.log(2 * np.pi * mixtures.variances))


def pack(kind: int, mixtures: Mixtures, offsets: Array | float, *more_terms: Array) -> Scorer:
    a = 1 / np.sqrt(2 * mixtures.variances)
    terms = np.empty((*a.shape, 2 + len(more_terms)), np.float32)
    np.stack([a, -a * mixtures.means, *more_terms], axis=2, out=terms)
    return Scorer(
        kind,
        first=mixtures.first,
        offsets=(np.log(mixtures.weights) + offsets).astype(np.float32),
        terms=terms,
    )


def gaussian_scorer(mixtures: Mixtures) -> Scorer:
    return pack(GAUSSIAN_KIND, mixtures, log_peaks(mixtures).sum(axis=1))


@helper
def deviation(terms: Array, gaussian: int, component: int, x: Lanes) -> Lanes:
    return x * terms[gaussian, component, 0] + terms[gaussian, component, 1]


@helper
def log_sum(scores: Array, count: int) -> Lanes:
    """log(sum(exp)) over the first rows."""
    best = load(scores, 0, 0)
    if count == 1:
        return best
    for m in range(1, count):
        best = maximum(best, load(scores, m, 0))
    total = fill(0)
    for m in range(count):
        total += exp(load(scores, m, 0) - best)
    return best + log(total)


@helper
def gaussian_scores(scorer: Scorer, state: int, t: int, scores: Array) -> None:
    """Row m of `scores` gets log(weight * density) of the state's Gaussian m, from frame t on.

    This is the inner tile of a matrix product: 4 Gaussians by 16 frames stay in registers.
    """
    rows, terms, offsets = scorer.rows, scorer.terms, scorer.offsets
    first, last = scorer.first[state], scorer.first[state + 1] - 1
    for g in range(first, last + 1, TILE):
        if g == last:
            a = fill(offsets[g])
            for i in range(terms.shape[1]):
                z = deviation(terms, g, i, load(rows, i, t))
                a -= z * z
            store(scores, g - first, 0, a)
            break
        tile = g, min(g + 1, last), min(g + 2, last), min(g + 3, last)
        a, b = fill(offsets[tile[0]]), fill(offsets[tile[1]])
        c, d = fill(offsets[tile[2]]), fill(offsets[tile[3]])
        for i in range(terms.shape[1]):
            x = load(rows, i, t)
            z = deviation(terms, tile[0], i, x)
            a -= z * z
            z = deviation(terms, tile[1], i, x)
            b -= z * z
            z = deviation(terms, tile[2], i, x)
            c -= z * z
            z = deviation(terms, tile[3], i, x)
            d -= z * z
        store(scores, g - first, 0, a)
        store(scores, g - first + 1, 0, b)
        store(scores, g - first + 2, 0, c)
        store(scores, g - first + 3, 0, d)
