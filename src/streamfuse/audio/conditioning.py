"""Removing what an editor or a converter added to a recording: silence, padding and DC.

A noise estimate listens to an utterance's edges and quietest frames, and a normalisation to all of
it. Either goes wrong on a stretch that lacks the recording's own noise.
"""

import numpy as np

from streamfuse.arrays import Array, as_floats
from streamfuse.audio.noise_floor import noise_floor
from streamfuse.audio.silence import DITHER, without_silent_edges

BLOCK_S = 0.01
BODY_RANGE_DB = 38  # below the loudest block: speech, and any noise that is audible beside it
PADDING_DB = 12  # below the body's quiet blocks
QUIET_BLOCKS_DB, QUIET_SHARE = 5, 0.2
NEGLIGIBLE_DC = 0.02  # of the RMS


def _powers(blocks: Array) -> Array:
    """Each block's, about its own mean. Every third sample is enough to tell."""
    sparse = as_floats(np.ascontiguousarray(blocks[:, ::3]))
    sparse = sparse - sparse.mean(axis=1, keepdims=True)
    return np.asarray(np.einsum("ij,ij->i", sparse, sparse) / sparse.shape[1])


def _between(is_marked: Array) -> slice:
    return slice(int(is_marked.argmax()), len(is_marked) - int(is_marked[::-1].argmax()))


def _without_padding(samples: Array, rate: int) -> Array:
    """A noisy recording without its fainter edges and its dropouts. A clean one stays whole."""
    size = round(BLOCK_S * rate)
    blocks = samples[: len(samples) // size * size].reshape(-1, size)
    powers = _powers(blocks)
    if not (sounds := powers > DITHER**2 / 4).any():
        return samples
    body = _between(powers >= powers.max() * 10 ** (-BODY_RANGE_DB / 10))
    ordered = np.sort(powers[body][sounds[body]])
    quiet = ordered[len(ordered) // 10]
    kept = np.zeros(len(blocks), bool)
    kept[_between(powers >= quiet * 10 ** (-PADDING_DB / 10))] = True
    kept &= sounds
    # The last test is the one that counts. This one spares most clean speech its cost.
    rests = ordered[int(QUIET_SHARE * len(ordered))] < quiet * 10 ** (QUIET_BLOCKS_DB / 10)
    if kept.all() or not rests:
        return samples
    rest = blocks[kept].ravel()
    return rest if noise_floor(as_floats(rest), rate).is_certain else samples


def _without_dc(samples: Array) -> Array:
    floats = as_floats(samples)
    dc, power = floats.mean(), floats @ floats / len(floats)
    return floats - dc if dc * dc > NEGLIGIBLE_DC**2 * power else samples


def conditioned(samples: Array, rate: int) -> Array:
    """Mono floats or 16-bit PCM. A recording that needs nothing comes back as it is."""
    return _without_dc(_without_padding(without_silent_edges(samples, rate), rate))
