"""Which frames of an utterance hold only noise."""

import numpy as np

from streamfuse.arrays import Array

NOISE_FRAMES = 20
SPEECH_EXCESS_DB = 10


def noise_frames(magnitudes: Array, both_ends: bool = False) -> Array:
    """Indices of the leading frames, or of the quietest if the leading ones hold speech."""
    level = magnitudes.sum(axis=1)
    count = max(1, min(NOISE_FRAMES, len(level) // 5))
    quietest = np.argsort(level, kind="stable")[:count]
    limit = level[quietest].mean() * 10 ** (SPEECH_EXCESS_DB / 20)
    ends = [np.arange(count), np.arange(len(level) - count, len(level))][: 1 + both_ends]
    return np.concatenate([end for end in ends if level[end].mean() <= limit] or [quietest])
