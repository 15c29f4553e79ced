"""Sufficient statistics: for each Gaussian, the sums of 1, x and x squared over its frames."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lane_math import exp
from streamfuse.compute.lanes import WIDTH, load, store
from streamfuse.hmm.forward_backward import Visits
from streamfuse.hmm.gaussian import GAUSSIAN_ROWS, gaussian_scores, log_sum
from streamfuse.hmm.scorer import Scorer

NEGLIGIBLE = 1e-6


def split_sums(sums: Array) -> tuple[Array, Array, Array]:
    """Counts as a column, sums of x, and sums of x squared."""
    first, second = np.hsplit(sums[:, 1:], 2)
    return sums[:, :1], first, second


@helper
def _add_visits(
    scorer: Scorer, visits: Visits, sums: Array, shares: Array, scored: Array, scratch: Array,
    moments: Array,
) -> None:  # fmt: skip
    size, current = scorer.terms.shape[1], -1
    for visit in range(len(visits.frames)):
        t, state, posterior = visits.frames[visit], visits.states[visit], visits.posteriors[visit]
        if posterior < NEGLIGIBLE:
            continue
        first, stop = scorer.first[state], scorer.first[state + 1]
        if stop - first > 1 and t < scored[state]:
            scored[state] = max(t + 1 - WIDTH, 0)
            gaussian_scores(scorer, state, scored[state], scratch)
            total = log_sum(scratch, stop - first)
            for g in range(first, stop):
                store(shares, g, 0, exp(load(scratch, g - first, 0) - total))
        if t != current:
            current = t
            for i in range(size):
                moments[1 + i] = scorer.rows[i, t]
                moments[1 + size + i] = moments[1 + i] ** 2
        for g in range(first, stop):
            weight = posterior * (shares[g, t - scored[state]] if stop - first > 1 else 1)
            if weight > NEGLIGIBLE:
                row = sums[g]
                for i in range(len(moments)):
                    row[i] += weight * moments[i]


@kernel
def sums_over(visits: Visits, scorer: Scorer) -> Array:
    """(gaussians, 1 + 2 * components)"""
    sums = np.zeros((len(scorer.terms), 1 + 2 * scorer.terms.shape[1]))
    shares = np.empty((len(sums), WIDTH), np.float32)
    scratch = np.empty((GAUSSIAN_ROWS, WIDTH), np.float32)
    scored = np.full(len(scorer.first), scorer.rows.shape[1])
    _add_visits(scorer, visits, sums, shares, scored, scratch, np.ones(sums.shape[1]))
    return sums
