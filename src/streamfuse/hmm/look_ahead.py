"""Cheap scores of every state, from which the search judges how well each path can go on."""

from collections.abc import Sequence

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.likelihoods.fusion import score_all
from streamfuse.hmm.likelihoods.rough_mask import rough_mask_scores
from streamfuse.hmm.scorer import Kind, Scorer, fuse

MASKS = (Kind.HARD_MASK, Kind.SOFT_MASK)


def _even_frames(scorer: Scorer, frames: int, states: int) -> Array:
    even = scorer.rows.T[:frames:2]
    if scorer.kind in MASKS:
        return scorer.weight * rough_mask_scores(scorer, even)[:, :states]
    return score_all(fuse([scorer.on(even)]), len(even), states)


def rough_scores(scorers: Sequence[Scorer], frames: int, states: int) -> Array:
    """(frames, states), less each frame's best. Odd frames take the better of their neighbours."""
    even = np.sum([_even_frames(scorer, frames, states) for scorer in scorers], axis=0)
    even = np.maximum(even, -1e6)  # a user's likelihood may rule a state out
    even -= even.max(axis=1, keepdims=True)
    t = np.arange(frames)
    return np.asarray(np.maximum(even[t // 2], even[np.minimum((t + 1) // 2, len(even) - 1)]))
