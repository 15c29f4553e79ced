"""A first segmentation by energy. From a flat start, words would swallow long silences."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.model import SILENCE_STATES

SPEECH_RANGE_DB = 30
ABOVE_FLOOR_DB = 6
PAUSE_FRAMES = 20  # a shorter lull within speech may be a consonant


def speech_or_silence(samples: Array, hop: int, frames: int) -> Array:
    """Speech all gets the first word state, and edges and pauses silence's states in turn."""
    blocks = samples[hop // 2 :][: frames * hop]
    blocks = np.resize(blocks, frames * hop) if len(blocks) < frames * hop else blocks
    blocks = blocks.reshape(frames, hop)
    level = 10 * np.log10(np.einsum("ij,ij->i", blocks, blocks) + 1e-20)
    order = np.sort(level)
    threshold = max(order[-1] - SPEECH_RANGE_DB, order[frames // 20] + ABOVE_FLOOR_DB)
    loud, t = np.flatnonzero(level >= min(threshold, order[-1])), np.arange(frames)
    # From the last loud frame to the next, which is far away at the edges.
    bounds = np.concatenate([[-PAUSE_FRAMES], loud, [frames + PAUSE_FRAMES]])
    lull = bounds[np.searchsorted(bounds, t)] - bounds[np.searchsorted(bounds, t, "right") - 1]
    return np.where(lull < PAUSE_FRAMES, SILENCE_STATES, t // 4 % SILENCE_STATES).astype(np.int8)
