"""Zhang's feature component rejection: equations 1, 3 and 4.

The third term is a component's log peak over the garbage density. The extra array has the centre
and radius of each interval of a component that a state accepts, ended by a radius of zero.
"""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lane_math import exp, log
from streamfuse.compute.lanes import WIDTH, absolute, fill, if_less, load, store
from streamfuse.hmm.gaussian import deviation, log_peaks, pack
from streamfuse.hmm.model import Mixtures
from streamfuse.hmm.scorer import Kernel, Scorer, kind_named
from streamfuse.likelihoods import Likelihood, Option, Scored, Scoring

KIND = kind_named("rejection")
ALPHA = Option("alpha", 0.2, above=0)
GRID_POINTS = 1024


def garbage_density(mixtures: Mixtures, alpha: float) -> Array:
    """Equation 4."""
    return np.asarray(alpha / np.maximum(mixtures.highest - mixtures.lowest, 1e-6))


def against_garbage(kind: int, mixtures: Mixtures, alpha: float) -> Scorer:
    """Equation 1 with the garbage densities factored out, so that a rejected component adds 0."""
    garbage = np.log(garbage_density(mixtures, alpha))
    return pack(kind, mixtures, garbage.sum(), log_peaks(mixtures) - garbage)


@kernel
def _accepted_intervals(scorer: Scorer, weights: Array, grid: Array, most: int) -> Array:
    """Equation 3, solved once for each state and component on a grid over the training range."""
    terms, first = scorer.terms, scorer.first
    intervals = np.zeros((len(first) - 1, len(grid), 2 * most), np.float32)
    margins = np.empty((1, GRID_POINTS), np.float32)
    for state in range(len(first) - 1):
        for i in range(len(grid)):
            for k in range(0, GRID_POINTS, WIDTH):
                ratio = fill(0)
                for g in range(first[state], first[state + 1]):
                    z = deviation(terms, g, i, load(grid, i, k))
                    ratio += weights[g] * exp(terms[g, i, 2] - z * z)
                store(margins, 0, k, log(ratio))
            x, margin, start, found = grid[i], margins[0], grid[i, 0], 0
            for k in range(1, GRID_POINTS + 1):
                if (margin[k - 1] > 0) == (k < GRID_POINTS and margin[k] > 0):
                    continue
                edge = x[k - 1]
                if k < GRID_POINTS:
                    edge += (x[k] - edge) * margin[k - 1] / (margin[k - 1] - margin[k])
                if margin[k - 1] > 0 and found < 2 * most:
                    intervals[state, i, found] = (start + edge) / 2
                    intervals[state, i, found + 1] = (edge - start) / 2
                    found += 2
                start = edge
    return intervals


def rejection_scorer(mixtures: Mixtures, alpha: float) -> Scorer:
    scorer = against_garbage(KIND, mixtures, alpha)
    grid = np.linspace(mixtures.lowest, mixtures.highest, GRID_POINTS, dtype=np.float32).T.copy()
    most = int(np.diff(mixtures.first).max())
    return scorer._replace(extra=_accepted_intervals(scorer, mixtures.weights, grid, most))


@helper
def rejection_scores(scorer: Scorer, state: int, t: int, scores: Array, kept: Array) -> None:
    rows, terms, intervals = scorer.rows, scorer.terms, scorer.extra
    for i in range(terms.shape[1]):
        x, v = load(rows, i, t), fill(0)
        for k in range(intervals.shape[2] // 2):
            centre, radius = intervals[state, i, 2 * k], intervals[state, i, 2 * k + 1]
            if radius == 0:
                break
            v = if_less(absolute(x - centre), radius, 1, v)
        store(kept, i, 0, v)
    for m, g in enumerate(range(scorer.first[state], scorer.first[state + 1])):
        score = fill(scorer.offsets[g])
        for i in range(terms.shape[1]):
            z = deviation(terms, g, i, load(rows, i, t))
            score += load(kept, i, 0) * (terms[g, i, 2] - z * z)
        store(scores, m, 0, score)


def build(mixtures: Mixtures, alpha: float) -> Scoring:
    scorer = rejection_scorer(mixtures, alpha)
    return lambda frames: Scored(scorer.on(frames.values))


LIKELIHOOD = Likelihood(build, (ALPHA,), Kernel(KIND, rejection_scores))
