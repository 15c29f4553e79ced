"""Bounded marginalisation over a ratemap, with a hard or a soft mask.

A reliable cell scores N(y); an unreliable one (Phi(y) - Phi(0)) / y. Rows are the cells and
deltas, their masks, and a last row with the divisions by y, which no state affects. The third
term is the log peak, and the fourth Phi(0).
"""

import math

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lane_math import exp, log
from streamfuse.compute.lanes import Lanes, absolute, fill, if_less, load, maximum, minimum, store
from streamfuse.hmm.likelihoods.gaussian import deviation, log_peaks, pack
from streamfuse.hmm.likelihoods.soft_decision import sigmoid
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.scorer import Kind, Scorer

CELL_FLOOR = 0.05
# Bounds what one wrongly masked cell can cost. It applies to N(y), and to masses before the
# division by y.
SCORE_FLOOR = 1e-4
LOG_FLOOR = math.log(SCORE_FLOOR)
GROUP = 8  # this many floored masses multiply within float32, so they share one logarithm


@kernel
def _mass_below_zero(means: Array, variances: Array) -> Array:
    masses = np.empty_like(means)
    for index in np.ndindex(means.shape):
        masses[index] = math.erfc(means[index] / math.sqrt(2 * variances[index])) / 2
    return masses


def missing_data_scorer(mixtures: Mixtures, kind: Kind) -> Scorer:
    below = _mass_below_zero(mixtures.means, mixtures.variances)
    return pack(kind, mixtures, 0.0, log_peaks(mixtures), below)


def mask(snr_db: Array, threshold: float, slope: float | None) -> Array:
    """How reliable each cell is; without a slope, wholly or not at all."""
    if slope is None:
        return (snr_db > threshold).astype(np.float32)
    return sigmoid(slope * (snr_db - threshold))


def masked_frames(frames: Array, reliable: Array, kind: Kind) -> Array:
    """(frames, 2 n) cells and deltas with an (frames, n) mask, as the kernel reads them."""
    cells, deltas = np.hsplit(frames, 2)
    cells = np.maximum(cells, np.float32(CELL_FLOOR))
    near = (
        np.concatenate([reliable[:1], reliable[:1], reliable, reliable[-1:], reliable[-1:]]) > 0.5
    )
    delta_mask = near[:-4] & near[1:-3] & near[3:-1] & near[4:]
    divided = 1 - reliable if kind == Kind.HARD_MASK else 1
    divisions = -(divided * np.log(cells)).sum(axis=1, keepdims=True)
    return np.hstack([cells, deltas, reliable, delta_mask, divisions])


@helper
def _normal_cdf(z: Lanes) -> Lanes:
    """Phi(z sqrt 2). A polynomial fitted to erfc^(-1/16) keeps the tail's relative error small."""
    u = minimum(absolute(z), 4.5)
    p = -0.00035232038 + u * (0.00027118691 + u * (-4.8711115e-05 + u * 4.9834552e-06))
    p = 1 + u * (0.070470889 + u * (0.042655288 + u * (0.0083757025 + u * (0.0011676856 + u * p))))
    for _ in range(4):
        p *= p
    tail = 0.5 / p
    return if_less(z, 0, tail, 1 - tail)


@helper
def missing_data_scores(scorer: Scorer, state: int, t: int, scores: Array) -> None:
    rows, terms, is_soft = scorer.rows, scorer.terms, scorer.kind == Kind.SOFT_MASK.value
    size = terms.shape[1]
    for m, g in enumerate(range(scorer.first[state], scorer.first[state + 1])):
        score = load(rows, 2 * size, t) + scorer.offsets[g]
        for group in range(size // 2 // GROUP):
            product = fill(1)
            for i in range(group * GROUP, (group + 1) * GROUP):
                y, reliable = load(rows, i, t), load(rows, size + i, t)
                z = deviation(terms, g, i, y)
                mass = _normal_cdf(z) - terms[g, i, 3]
                if is_soft:
                    mass += reliable * (y * exp(terms[g, i, 2] - z * z) - mass)
                    product *= maximum(mass, SCORE_FLOOR)
                else:
                    product *= if_less(0, reliable, 1, maximum(mass, SCORE_FLOOR))
                    score += reliable * maximum(terms[g, i, 2] - z * z, LOG_FLOOR)
            score += log(product)
        for i in range(size // 2, size):
            z = deviation(terms, g, i, load(rows, i, t))
            score += load(rows, size + i, t) * maximum(terms[g, i, 2] - z * z, LOG_FLOOR)
        store(scores, m, 0, score)
