"""A first segmentation by energy. From a flat start, words would swallow long silences."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.model import SILENCE_STATES

SPEECH_RANGE_DB = 30
ABOVE_FLOOR_DB = 6


def silence(frames: int) -> Array:
    return (np.arange(frames) // 4 % SILENCE_STATES).astype(np.int8)


def speech_or_silence(samples: Array, hop: int, frames: int) -> Array:
    """Loud frames all get the first word state, and quiet ones silence's in turn."""
    blocks = samples[hop // 2 :][: frames * hop]
    blocks = np.resize(blocks, frames * hop) if len(blocks) < frames * hop else blocks
    blocks = blocks.reshape(frames, hop)
    level = 10 * np.log10(np.einsum("ij,ij->i", blocks, blocks) + 1e-20)
    order = np.sort(level)
    threshold = max(order[-1] - SPEECH_RANGE_DB, order[frames // 20] + ABOVE_FLOOR_DB)
    is_loud = level >= min(threshold, order[-1])
    return np.where(is_loud, np.int8(SILENCE_STATES), silence(frames))
