"""Adding noise to speech at a given SNR."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.audio.level import active_level
from streamfuse.errors import InputError


def mix(speech: Array, noise: Array, snr_db: float, rate: int, offset: int = 0) -> Array:
    """Active speech level over the segment's RMS is `snr_db`. Short noise loops; nothing clips."""
    if len(noise) < len(speech):
        segment = np.resize(np.roll(noise, -offset), len(speech))
    else:
        start = offset % (len(noise) - len(speech) + 1)
        segment = noise[start : start + len(speech)]
    noise_level = np.sqrt(np.square(segment).mean(dtype=np.float64))
    if noise_level == 0:
        raise InputError("The noise is silent, so no SNR can be set.")
    gain = float(active_level(speech, rate) / noise_level * 10 ** (-snr_db / 20))
    return np.asarray(speech + gain * segment, np.float32)
