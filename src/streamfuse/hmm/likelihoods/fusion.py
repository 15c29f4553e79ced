"""The score of a state: a weighted sum over streams (Zhang's equation 8, Joshi's 3 and 4)."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, Lanes, fill, load, store
from streamfuse.hmm.likelihoods.gaussian import GAUSSIAN_ROWS, gaussian_scores, log_sum
from streamfuse.hmm.likelihoods.missing_data import missing_data_scores
from streamfuse.hmm.likelihoods.rejection import rejection_scores
from streamfuse.hmm.likelihoods.soft_decision import soft_decision_scores
from streamfuse.hmm.scorer import Fusion, Kind, Scorer
from streamfuse.limits import MAX_STREAMS


@helper
def _stream_score(scorer: Scorer, state: int, t: int, scratch: Array) -> Lanes:
    if scorer.kind == Kind.TABLE.value:
        return load(scorer.rows, state, t)
    if scorer.kind == Kind.GAUSSIAN.value:
        gaussian_scores(scorer, state, t, scratch)
    elif scorer.kind == Kind.REJECTION.value:
        rejection_scores(scorer, state, t, scratch, scratch[GAUSSIAN_ROWS:])
    elif scorer.kind == Kind.SOFT_DECISION.value:
        soft_decision_scores(scorer, state, t, scratch)
    else:
        missing_data_scores(scorer, state, t, scratch, scratch[GAUSSIAN_ROWS:])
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
