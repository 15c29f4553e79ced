"""Removing what an editor or a converter added to a recording: silence, padding and DC.

A noise estimate listens to an utterance's edges and quietest frames, and a normalisation to all of
it. Either goes wrong on a stretch that lacks the recording's own noise.
"""

import numpy as np

from streamfuse.arrays import Array, as_floats
from streamfuse.audio.noise_floor import CERTAIN_SHARE, noise_floor
from streamfuse.audio.silence import DITHER, without_silent_edges

BLOCK_S = 0.01
SILENT_POWER, SILENT_DB = DITHER**2 / 4, 60  # or so far below the loudest block
AUDIBLE_DB = 38  # below the loudest block: speech, and any noise that can be heard beside it
PADDING_DB = 12  # below the floor of what is audible
RESTING_DB, RESTING_SHARE = 5, 0.2
STEP_DB, EDGE_BLOCKS, PLATEAU_BLOCKS = 6, 5, 10
STEP_SHARE = 0.4
NEGLIGIBLE_DC = 0.02  # of the RMS


def _powers(blocks: Array) -> Array:
    """Each block's, about its own mean. Every third sample is enough to tell."""
    sparse = as_floats(np.ascontiguousarray(blocks[:, ::3]))
    sparse = sparse - np.einsum("ij->i", sparse)[:, None] / sparse.shape[1]
    return np.asarray(np.einsum("ij,ij->i", sparse, sparse) / sparse.shape[1])


def _between(is_marked: Array) -> slice:
    return slice(int(is_marked.argmax()), len(is_marked) - int(is_marked[::-1].argmax()))


def _ratio(db: float) -> float:
    return float(10 ** (db / 10))


def _resting_power(powers: Array) -> float | None:
    """The floor, if many blocks rest near it. This spares most clean speech the full test."""
    ordered = np.sort(powers[powers > 0])
    if not len(ordered):
        return None
    floor, higher = ordered[len(ordered) // 10], ordered[int(RESTING_SHARE * len(ordered))]
    return float(floor) if higher < floor * _ratio(RESTING_DB) else None


def _within_faint_edges(powers: Array) -> slice | None:
    """Where padding is too faint to be heard beside the speech."""
    floor = _resting_power(powers[_between(powers >= powers.max() * _ratio(-AUDIBLE_DB))])
    return _between(powers >= floor * _ratio(-PADDING_DB)) if floor else None


def _within_steps(powers: Array) -> slice | None:
    """Where padding is louder, as after 8-bit dither. Then the level steps up to the noise's and
    stays there, as it does not at the start of a word.
    """
    edge = min(powers[:EDGE_BLOCKS].mean(), powers[-EDGE_BLOCKS:].mean())
    span = _between(powers > edge * _ratio(STEP_DB))
    inside = powers[span]
    if len(inside) < 2 * PLATEAU_BLOCKS or not (floor := _resting_power(inside)):
        return None
    plateaus = [inside[:PLATEAU_BLOCKS]] if span.start else []
    plateaus += [inside[-PLATEAU_BLOCKS:]] if span.stop < len(powers) else []
    is_level = any(each.mean() < floor * _ratio(RESTING_DB) for each in plateaus)
    return span if is_level and floor > edge * _ratio(STEP_DB) else None


def _without_borders(is_kept: Array) -> Array:
    """A block beside padding is partly padding."""
    return np.asarray(is_kept & np.r_[True, is_kept[:-1]] & np.r_[is_kept[1:], True])


def _without_padding(samples: Array, rate: int) -> Array:
    """A noisy recording without its fainter edges and its dropouts. A clean one stays whole."""
    size = round(BLOCK_S * rate)
    blocks = samples[: len(samples) // size * size].reshape(-1, size)
    if not len(blocks):
        return samples
    powers = _powers(blocks)
    powers[powers < max(SILENT_POWER, powers.max() * _ratio(-SILENT_DB))] = 0
    # A step is weaker evidence than faintness, so more of what is inside it must be at rest.
    for find, share in ((_within_steps, STEP_SHARE), (_within_faint_edges, CERTAIN_SHARE)):
        if not (span := find(powers)):
            continue
        is_kept = np.zeros(len(blocks), bool)
        is_kept[span] = powers[span] > 0
        if not is_kept.all():
            trimmed = blocks[_without_borders(is_kept)].ravel()
            if (floor := noise_floor(as_floats(trimmed), rate)).is_certain and floor.share >= share:
                return trimmed
    return samples


def _without_dc(samples: Array) -> Array:
    """PCM stays PCM where it can, which halves the size of the cache."""
    floats = as_floats(samples)
    dc, power = np.einsum("i->", floats) / len(floats), floats @ floats / len(floats)
    if dc * dc <= NEGLIGIBLE_DC**2 * power:
        return samples
    if samples.dtype == np.int16 and np.abs(floats).max() + abs(dc) < 0.999:
        return samples - np.int16(round(dc * 32768))
    return np.asarray(floats - dc)


def conditioned(samples: Array, rate: int) -> Array:
    """Mono floats or 16-bit PCM. A recording that needs nothing comes back as it is."""
    return _without_dc(_without_padding(without_silent_edges(samples, rate), rate))
