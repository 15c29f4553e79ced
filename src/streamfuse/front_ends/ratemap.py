"""The auditory ratemap and its deltas, with an estimate of each cell's SNR."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.framing import with_deltas
from streamfuse.features.noise_estimate import noise_frames
from streamfuse.features.ratemap import CHANNELS, envelopes, local_snr_db
from streamfuse.front_ends import Columns, FrontEnd, Signal

COLUMNS = Columns(slice(0, 2 * CHANNELS), snr_db=slice(2 * CHANNELS, 3 * CHANNELS))


def laid_out(noisy_envelopes: Array, snr_db: Array) -> Array:
    return np.hstack([with_deltas(np.cbrt(noisy_envelopes)), snr_db])


def compute(signal: Signal) -> Array:
    noisy = envelopes(signal.samples, signal.rate)
    noise_power = np.square(noisy[noise_frames(noisy)]).mean(axis=0)
    return laid_out(noisy, local_snr_db(np.square(noisy) - noise_power, noise_power))


FRONT_END = FrontEnd(compute, {"ratemap": COLUMNS})
