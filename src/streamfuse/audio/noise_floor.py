"""Whether a recording holds noise, judged by how long each band rests at its lowest level.

Speech alone never rests: it passes through its quietest moments. The thresholds below were set on
clean speech from five corpora, and on the same speech in eight noises, none from NOISEX-92.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from streamfuse.arrays import Array

WINDOW_S, HOP_S = 0.032, 0.016
BAND_EDGES_HZ = np.array([100, 350, 600, 900, 1250, 1650, 2100, 2600, 3150, 3700])
BAND_EDGES = np.round(BAND_EDGES_HZ * WINDOW_S).astype(int)
FEWEST_HOPS = 6
FLOOR_PERCENTILE, AT_REST_DB = 10, 3
# Shares of the time at rest. A clean word that is tightly cut has about 0.2, but a steady one more.
CERTAIN_SHARE, CERTAIN_S = 0.3, 0.25  # no sound of speech is steady for so long
LIKELY_SHARE = 0.5
AUDIBLE_SNR_DB = 28


class NoiseFloor(NamedTuple):
    share: float  # of the time that a typical band is at rest
    seconds: float
    snr_db: float  # the whole recording's power over its floor's

    @property
    def is_likely(self) -> bool:
        return self.is_certain or (self.share >= LIKELY_SHARE and self.snr_db <= AUDIBLE_SNR_DB)

    @property
    def is_certain(self) -> bool:
        is_audible = self.snr_db <= AUDIBLE_SNR_DB
        return is_audible and self.share >= CERTAIN_SHARE and self.seconds >= CERTAIN_S


@cache
def _taper(size: int) -> Array:
    return np.hanning(size).astype(np.float32)


def noise_floor(samples: Array, rate: int) -> NoiseFloor:
    from scipy.fft import rfft  # slow to load, but several times faster than NumPy's

    window, hop = round(WINDOW_S * rate), round(HOP_S * rate)
    if len(samples) < window + FEWEST_HOPS * hop:
        return NoiseFloor(0, 0, np.inf)
    frames = sliding_window_view(samples, window)[::hop] * _taper(window)
    spectra = np.square(np.abs(rfft(frames)[:, : BAND_EDGES[-1]]))
    bands = np.add.reduceat(spectra, BAND_EDGES[:-1], axis=1) + 1e-20
    bands = bands[:-2] + bands[1:-1] + bands[2:]  # smoothed over three frames
    floors = np.sort(bands, axis=0)[len(bands) * FLOOR_PERCENTILE // 100]
    share = float((bands < floors * 10 ** (AT_REST_DB / 10)).mean())
    snr_db = float(10 * np.log10(bands.mean(axis=0).sum() / floors.sum()))
    return NoiseFloor(share, share * len(bands) * HOP_S, snr_db)


def typical(floors: Sequence[NoiseFloor]) -> NoiseFloor:
    return NoiseFloor(*(sorted(values)[len(floors) // 2] for values in zip(*floors, strict=True)))
