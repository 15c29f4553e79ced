"""Where the word lies in a clip of one word, and what the clip sounds like without it.

The word grows outwards from its loudest moment, through all that stands above the clip's own
background in any band. Bands let a weak fricative count, which a rumble would hide in the sum.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from streamfuse.arrays import Array
from streamfuse.audio.noise_floor import noise_floor

WINDOW_S, HOP_S = 0.02, 0.01
BAND_EDGES_HZ = np.array([100, 400, 1000, 2000, 3500, 5500])
SMOOTHED_FRAMES, FLOOR_PERCENTILE = 3, 15
ABOVE_FLOOR_DB = np.array([13, 9, 8, 7, 6, 6])  # noise wavers more in a narrow band
# Below the loudest frame. Echoes and breath are mostly low in pitch, and fricatives are not.
FAINTEST_DB = np.array([27, 30, 38, 45, 48, 48])
# The longest silence within a word is a stop's closure. A final stop may be released late. A
# doubled stop's closure is longer still, but beyond it lies a syllable, which is loud.
CLOSURE_S, FINAL_CLOSURE_S, DOUBLED_CLOSURE_S = 0.1, 0.2, 0.3
SYLLABLE_S, SYLLABLE_DB = 0.09, 20
MARGIN_S = 0.03
SHORTEST_BACKGROUND_S = 0.1


class Endpoints(NamedTuple):
    word: slice  # of the samples, with a margin
    background: Array | None  # its power spectrum, whose mean is its power; None in a tight clip


def _spectra(samples: Array, window: int, hop: int) -> Array:
    taper = np.hanning(window)
    frames = sliding_window_view(samples, window)[::hop] * taper
    return np.asarray(np.square(np.abs(np.fft.rfft(frames))) / (taper @ taper))


def _neighbourhoods(frames: Array, size: int) -> Array:
    """An odd number of frames around each, along a new last axis."""
    around = np.arange(len(frames))[:, None] + np.arange(size) - size // 2
    return np.asarray(np.moveaxis(frames[around.clip(0, len(frames) - 1)], 1, -1))


def _reach(is_sound: Array, is_loud: Array, closure_s: float) -> int:
    """The last frame of the word that frame 0 is in."""
    last = 0
    for frame in np.flatnonzero(is_sound):
        is_syllable = is_loud[frame : frame + round(SYLLABLE_S / HOP_S)].any()
        if (frame - last) * HOP_S > (DOUBLED_CLOSURE_S if is_syllable else closure_s):
            break
        last = int(frame)
    return last


def _word_frames(bands: Array) -> tuple[int, int]:
    """The first and the last. `bands` is power, shaped (frames, bands)."""
    # What lasts for much of a syllable, so that a click is not taken for one.
    power = np.median(_neighbourhoods(bands.sum(axis=1), round(SYLLABLE_S / HOP_S)), axis=-1)
    peak, count = int(power.argmax()), bands.shape[1]
    bands = _neighbourhoods(bands, SMOOTHED_FRAMES).mean(axis=-1)
    floors = np.percentile(bands, FLOOR_PERCENTILE, axis=0) * 10 ** (ABOVE_FLOOR_DB[:count] / 10)
    faintest = power[peak] * 10 ** (-FAINTEST_DB[:count] / 10)
    is_sound = (bands > np.maximum(floors, faintest)).any(axis=1)
    if not is_sound.any():
        return 0, len(bands) - 1
    is_loud = is_sound & (power > power[peak] * 10 ** (-SYLLABLE_DB / 10))
    before = _reach(is_sound[peak::-1], is_loud[peak::-1], CLOSURE_S)
    return peak - before, peak + _reach(is_sound[peak:], is_loud[peak:], FINAL_CLOSURE_S)


def endpoints(samples: Array, rate: int) -> Endpoints:
    window, hop, margin = (round(seconds * rate) for seconds in (WINDOW_S, HOP_S, MARGIN_S))
    whole = Endpoints(slice(0, len(samples)), None)
    if len(samples) < window:
        return whole
    spectra = _spectra(samples, window, hop)
    edges = np.round(BAND_EDGES_HZ[rate / 2 > BAND_EDGES_HZ] * WINDOW_S).astype(int)
    first, last = _word_frames(np.add.reduceat(spectra, edges, axis=1))
    spare = margin // hop
    outside = np.concatenate([spectra[: max(first - spare, 0)], spectra[last + 1 + spare :]])
    if len(outside) * HOP_S < SHORTEST_BACKGROUND_S:  # then the floors may have been speech
        if not noise_floor(samples, rate).is_certain:
            return whole
        quietest = np.argsort(spectra.sum(axis=1))[: round(SHORTEST_BACKGROUND_S / HOP_S)]
        return whole._replace(background=spectra[quietest].mean(axis=0))
    word = slice(max(first * hop - margin, 0), min(last * hop + window + margin, len(samples)))
    # A median ignores clicks and breaths. That of noise's power in a bin is ln 2 of its mean.
    return Endpoints(word, np.median(outside, axis=0) / np.log(2))
