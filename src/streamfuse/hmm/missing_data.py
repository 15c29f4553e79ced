"""Bounded marginalisation over a ratemap, with a hard or a soft mask.

A reliable cell scores N(y); an unreliable one (Phi(y) - Phi(0)) / y. Rows are the cells and
deltas, their masks, and a last row with the divisions by y, which no state affects. The third
term is the log peak, and the fourth the mass between zero and the mean. The extra array
is for `rough_mask`.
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
from streamfuse.features.framing import regression_taps
from streamfuse.hmm.gaussian import deviation, log_peaks, pack
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.rough_mask import across_states, rough_mask_scores
from streamfuse.hmm.scorer import Kernel, Scorer, kind_named

KIND = kind_named("missing data")
CELL_FLOOR = 0.05
# Bounds what one wrongly masked cell can cost. It applies to N(y), and to masses before the
# division by y.
SCORE_FLOOR = 1e-4
LOG_FLOOR = math.log(SCORE_FLOOR)
ERF_LIMIT = 2.9
GROUP = 8  # this many floored masses multiply within float32, so they share one logarithm


@kernel
def _mass_below_mean(means: Array, variances: Array) -> Array:
    masses = np.empty_like(means)
    for index in np.ndindex(means.shape):
        masses[index] = math.erf(means[index] / math.sqrt(2 * variances[index])) / 2
    return masses


def missing_data_scorer(mixtures: Mixtures, is_soft: bool) -> Scorer:
    below = _mass_below_mean(mixtures.means, mixtures.variances)
    scorer = pack(KIND, mixtures, 0.0, log_peaks(mixtures), below)
    return scorer._replace(extra=across_states(scorer), is_soft=is_soft)


def masked_frames(frames: Array, reliable: Array, is_soft: bool) -> Array:
    """(frames, 2 n) cells and deltas with an (frames, n) mask, as the kernel reads them."""
    cells, deltas = np.hsplit(frames, 2)
    cells = np.maximum(cells, np.float32(CELL_FLOOR))
    delta_mask = np.all(regression_taps(reliable > 0.5), axis=0)
    divided = 1 if is_soft else 1 - reliable
    divisions = -(divided * np.log(cells)).sum(axis=1, keepdims=True)
    return np.hstack([cells, deltas, reliable, delta_mask, divisions])


@helper
def _half_erf(u: Lanes) -> Lanes:
    """Phi(u sqrt 2) - 1/2 by a fitted ratio, up to the limit: within 1e-5, closer in the tails."""
    s = u * u
    above = 55.4121647 + s * (6.28315150 + s * 1.90449630)
    below = 105.838458 + s * (49.9803948 + s * (10.2094341 + s))
    return u * (0.0405874482 + above / below)


@helper
def _add_densities(terms: Array, i: int, y: Lanes, reliable: Lanes, scores: Array) -> None:
    for m in range(len(terms)):
        z = deviation(terms, m, i, y)
        density = maximum(terms[m, i, 2] - z * z, LOG_FLOOR)
        store(scores, m, 0, load(scores, m, 0) + reliable * density)


@helper
def _multiply_masses(
    terms: Array, i: int, y: Lanes, reliable: Lanes, is_soft: bool, products: Array, kept: Array
) -> None:
    # In short loops the processor overlaps the work on several Gaussians.
    for m in range(len(terms)):
        store(kept, m, 0, minimum(maximum(deviation(terms, m, i, y), -ERF_LIMIT), ERF_LIMIT))
    if is_soft:
        for m in range(len(terms)):
            store(kept, m, 0, _half_erf(load(kept, m, 0)) + terms[m, i, 3])
        for m in range(len(terms)):
            z, mass = deviation(terms, m, i, y), load(kept, m, 0)
            mass += reliable * (y * exp(terms[m, i, 2] - z * z) - mass)
            store(products, m, 0, load(products, m, 0) * maximum(mass, SCORE_FLOOR))
    else:
        floor = maximum(reliable, SCORE_FLOOR)  # a reliable cell multiplies by one
        for m in range(len(terms)):
            mass = _half_erf(load(kept, m, 0)) + terms[m, i, 3]
            store(products, m, 0, load(products, m, 0) * maximum(mass, floor))


@helper
def missing_data_scores(scorer: Scorer, state: int, t: int, scores: Array, spare: Array) -> None:
    first, stop = scorer.first[state], scorer.first[state + 1]
    rows, terms, size = scorer.rows, scorer.terms[first:stop], scorer.terms.shape[1]
    is_soft, products, kept = scorer.is_soft, spare, spare[len(terms) :]
    for m in range(len(terms)):
        store(scores, m, 0, load(rows, 2 * size, t) + scorer.offsets[first + m])
        store(products, m, 0, fill(1))
    for i in range(size):
        y, reliable, is_cell = load(rows, i, t), load(rows, size + i, t), i < size // 2
        if any_positive(reliable) and not (is_cell and is_soft):
            _add_densities(terms, i, y, reliable, scores)
        if is_cell and (is_soft or any_positive(1 - reliable)):
            _multiply_masses(terms, i, y, reliable, is_soft, products, kept)
        if is_cell and (i + 1) % GROUP == 0:
            for m in range(len(terms)):
                store(scores, m, 0, load(scores, m, 0) + log(load(products, m, 0)))
                store(products, m, 0, fill(1))


KERNEL = Kernel(KIND, missing_data_scores, rough_mask_scores)
