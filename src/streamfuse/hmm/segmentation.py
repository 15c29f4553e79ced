"""A first alignment by energy. From a flat start, words would swallow long silences."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.model import SILENCE_STATES

SPEECH_RANGE_DB = 30
ABOVE_FLOOR_DB = 6


def initial_path(samples: Array, hop: int, frames: int, word_states: list[int]) -> Array:
    """Loud frames are shared evenly among the words' states, and quiet ones among silence's."""
    blocks = samples[hop // 2 :][: frames * hop]
    blocks = np.resize(blocks, frames * hop) if len(blocks) < frames * hop else blocks
    blocks = blocks.reshape(frames, hop)
    level = 10 * np.log10(np.einsum("ij,ij->i", blocks, blocks) + 1e-20)
    order = np.sort(level)
    threshold = max(order[-1] - SPEECH_RANGE_DB, order[frames // 20] + ABOVE_FLOOR_DB)
    loud = level >= min(threshold, order[-len(word_states)])
    path = np.arange(frames) // 4 % SILENCE_STATES
    path[loud] = np.take(word_states, np.arange(loud.sum()) * len(word_states) // loud.sum())
    return path.astype(np.int32)
