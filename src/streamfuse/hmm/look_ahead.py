"""Cheap scores of every state, from which the search judges how well each path can go on."""

from collections.abc import Sequence

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.fusion import KERNELS, score_all
from streamfuse.hmm.scorer import TABLE_KIND, Scorer, fuse

ROUGH_SCORES = {kind: each.rough_scores for kind, each in KERNELS.items() if each.rough_scores}


def _even_frames(scorer: Scorer, frames: int, states: int) -> Array:
    even = scorer.rows.T[:frames:2]
    if scorer.kind in ROUGH_SCORES:
        return scorer.weight * ROUGH_SCORES[scorer.kind](scorer, even)[:, :states]
    return score_all(fuse([scorer.on(even)]), len(even), states)


def _at_half_rate(scorers: Sequence[Scorer], frames: int, states: int) -> Array:
    """Less each frame's best. Odd frames take the better of their neighbours."""
    even = np.sum([_even_frames(scorer, frames, states) for scorer in scorers], axis=0)
    even -= even.max(axis=1, keepdims=True)
    t = np.arange(frames)
    return np.asarray(np.maximum(even[t // 2], even[np.minimum((t + 1) // 2, len(even) - 1)]))


def rough_scores(scorers: Sequence[Scorer], frames: int, states: int) -> Array:
    """(frames, states), finite and at most zero."""
    scores = _at_half_rate([each for each in scorers if each.kind != TABLE_KIND], frames, states)
    # Ready scores cost nothing, and a user's may change abruptly or rule a state out.
    tables = [each for each in scorers if each.kind == TABLE_KIND]
    scores = np.maximum(scores + score_all(fuse(tables), frames, states), -1e6)
    return np.asarray(scores - scores.max(axis=1, keepdims=True))
