"""How much of the spectrum a signal fills."""

import numpy as np

from streamfuse.arrays import Array

SIZE = 512
EMPTY_DB = -70


def bandwidth_hz(samples: Array, rate: int) -> int:
    """The highest frequency whose long-term level is within 70 dB of the strongest."""
    samples = np.pad(samples[: 60 * rate] - samples.mean(), (0, SIZE))
    frames = samples[: len(samples) // SIZE * SIZE].reshape(-1, SIZE)
    power = np.square(np.abs(np.fft.rfft(frames * np.blackman(SIZE)))).mean(axis=0)
    return int(np.flatnonzero(power >= power.max() * 10 ** (EMPTY_DB / 10))[-1] * rate / SIZE)
