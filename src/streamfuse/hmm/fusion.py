"""The score of a state: a weighted sum over streams (Zhang's equation 8, Joshi's 3 and 4)."""

from collections.abc import Callable
from functools import reduce
from typing import cast

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, Lanes, fill, load, store
from streamfuse.hmm.gaussian import GAUSSIAN_ROWS, gaussian_scores, log_sum
from streamfuse.hmm.scorer import GAUSSIAN_KIND, TABLE_KIND, Fusion, Kernel, Scorer
from streamfuse.likelihoods import LIKELIHOODS
from streamfuse.limits import MAX_STREAMS

KERNELS = {each.kernel.kind: each.kernel for each in LIKELIHOODS.survey.values() if each.kernel}
Dispatch = Callable[[Scorer, int, int, Array], None]


@helper
def _no_kernel(scorer: Scorer, state: int, t: int, scratch: Array) -> None:
    raise ValueError("No likelihood has a kernel for this kind of scorer.")


def _with_branch(otherwise: Dispatch, branch: Kernel) -> Dispatch:
    """Compiled code cannot look a function up, so each kernel becomes a branch of one `if`."""
    kind, scores = branch.kind, branch.scores

    @helper
    def dispatch(scorer: Scorer, state: int, t: int, scratch: Array) -> None:
        if scorer.kind == kind:
            scores(scorer, state, t, scratch, scratch[GAUSSIAN_ROWS:])
        else:
            otherwise(scorer, state, t, scratch)

    return dispatch


_kernel_scores = reduce(_with_branch, KERNELS.values(), cast(Dispatch, _no_kernel))


@helper
def _stream_score(scorer: Scorer, state: int, t: int, scratch: Array) -> Lanes:
    if scorer.kind == TABLE_KIND:
        return load(scorer.rows, state, t)
    if scorer.kind == GAUSSIAN_KIND:
        gaussian_scores(scorer, state, t, scratch)
    else:
        _kernel_scores(scorer, state, t, scratch)
    return log_sum(scratch, scorer.first[state + 1] - scorer.first[state])


@helper
def fused_score(fusion: Fusion, state: int, t: int, scratch: Array) -> Lanes:
    """Log scores of one state for the 16 frames from t on."""
    total = fill(0)
    for index in range(MAX_STREAMS):
        if fusion[index].weight:
            total += fusion[index].weight * _stream_score(fusion[index], state, t, scratch)
    return total


@helper
def scratch_shape(fusion: Fusion) -> tuple[int, int]:
    components = 2 * GAUSSIAN_ROWS
    for scorer in fusion:
        components = max(components, scorer.terms.shape[1])
    return GAUSSIAN_ROWS + components, WIDTH


@kernel
def score_all(fusion: Fusion, frames: int, states: int) -> Array:
    """(frames, states) log scores."""
    scratch = np.empty(scratch_shape(fusion), np.float32)
    scores = np.empty((states, frames + WIDTH), np.float32)
    for state in range(states):
        for t in range(0, frames, WIDTH):
            store(scores, state, t, fused_score(fusion, state, t, scratch))
    return scores[:, :frames].T
