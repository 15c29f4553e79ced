"""Bounded marginalisation over a ratemap, with a hard or a soft mask.

A reliable cell scores N(y); an unreliable one (Phi(y) - Phi(0)) / y. Rows are the cells and
deltas, their masks, and a last row with the divisions by y, which no state affects. The third
term is the log peak, and the fourth the mass between zero and the mean.
"""

import math

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lane_math import exp, log
from streamfuse.compute.lanes import (
    Lanes,
    any_positive,
    fill,
    load,
    maximum,
    minimum,
    store,
)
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
def _mass_below_mean(means: Array, variances: Array) -> Array:
    masses = np.empty_like(means)
    for index in np.ndindex(means.shape):
        masses[index] = math.erf(means[index] / math.sqrt(2 * variances[index])) / 2
    return masses


def missing_data_scorer(mixtures: Mixtures, kind: Kind) -> Scorer:
    below = _mass_below_mean(mixtures.means, mixtures.variances)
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
def _half_erf(z: Lanes) -> Lanes:
    """Phi(z sqrt 2) - 1/2, by a fitted polynomial: within 5e-5, and closer in the tails."""
    u = minimum(maximum(z, -2.9), 2.9)
    s = u * u
    # Two chains rather than one, so that the terms wait less for each other.
    q = s * s
    even = 0.56397326 + q * (
        0.0547431427 + q * (0.00196289354 + q * (1.73469147e-05 + q * 1.58803816e-08))
    )
    odd = -0.187026074 + q * (-0.0120766064 + q * (-0.000226300328 + q * -7.86666287e-07))
    return u * (even + s * odd)


@helper
def _add_densities(
    scorer: Scorer, state: int, i: int, y: Lanes, reliable: Lanes, scores: Array
) -> None:
    for m, g in enumerate(range(scorer.first[state], scorer.first[state + 1])):
        z = deviation(scorer.terms, g, i, y)
        density = maximum(scorer.terms[g, i, 2] - z * z, LOG_FLOOR)
        store(scores, m, 0, load(scores, m, 0) + reliable * density)


@helper
def _multiply_masses(
    scorer: Scorer, state: int, i: int, y: Lanes, reliable: Lanes, products: Array
) -> None:
    terms, is_soft = scorer.terms, scorer.kind == Kind.SOFT_MASK.value
    gaussians = range(scorer.first[state], scorer.first[state + 1])
    if is_soft:
        for m, g in enumerate(gaussians):
            z = deviation(terms, g, i, y)
            mass = _half_erf(z) + terms[g, i, 3]
            mass += reliable * (y * exp(terms[g, i, 2] - z * z) - mass)
            store(products, m, 0, load(products, m, 0) * maximum(mass, SCORE_FLOOR))
    else:
        floor = maximum(reliable, SCORE_FLOOR)  # a reliable cell multiplies by one
        for m, g in enumerate(gaussians):
            mass = _half_erf(deviation(terms, g, i, y)) + terms[g, i, 3]
            store(products, m, 0, load(products, m, 0) * maximum(mass, floor))


@helper
def missing_data_scores(scorer: Scorer, state: int, t: int, scores: Array, products: Array) -> None:
    rows, size, is_soft = scorer.rows, scorer.terms.shape[1], scorer.kind == Kind.SOFT_MASK.value
    first, count = scorer.first[state], scorer.first[state + 1] - scorer.first[state]
    for m in range(count):
        store(scores, m, 0, load(rows, 2 * size, t) + scorer.offsets[first + m])
        store(products, m, 0, fill(1))
    for i in range(size):
        y, reliable, is_cell = load(rows, i, t), load(rows, size + i, t), i < size // 2
        if any_positive(reliable) and not (is_cell and is_soft):
            _add_densities(scorer, state, i, y, reliable, scores)
        if is_cell and (is_soft or any_positive(1 - reliable)):
            _multiply_masses(scorer, state, i, y, reliable, products)
        if is_cell and (i + 1) % GROUP == 0:
            for m in range(count):
                store(scores, m, 0, load(scores, m, 0) + log(load(products, m, 0)))
                store(products, m, 0, fill(1))
