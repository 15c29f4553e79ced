"""Samples in the one form that every stage takes: mono float32, full scale at 1."""

import numpy as np
import soxr

from streamfuse.arrays import Array
from streamfuse.errors import InputError

MAX_CHANNELS = 64
INVERTED_CORRELATION = -0.5


def resample(samples: Array, rate: int, target_rate: int) -> Array:
    return samples if rate == target_rate else np.asarray(soxr.resample(samples, rate, target_rate))


def _mixed_down(samples: Array) -> Array:
    """The mean of the channels. One that is wired in reverse would cancel, so it is turned back."""
    centred = samples - samples.mean(axis=0, dtype=np.float64)
    products = centred.T @ centred
    energies = products.diagonal()
    # The first channel that is about as loud as any keeps its sign.
    lead = np.argmax(energies >= energies.max() / 4)
    is_inverted = products[lead] < INVERTED_CORRELATION * np.sqrt(energies * energies[lead])
    return np.asarray(np.where(is_inverted, -samples, samples).mean(axis=1))


def as_mono(samples: Array) -> Array:
    """(samples,) or (samples, channels), float or signed PCM, to checked mono float32."""
    if samples.dtype.kind == "i":
        samples = np.multiply(samples, 2.0 ** (1 - 8 * samples.itemsize), dtype=np.float32)
    elif not np.isfinite(samples).all():
        raise InputError("it holds NaN or infinite samples")
    if (
        samples.dtype.kind != "f"
        or samples.ndim not in (1, 2)
        or samples.shape[1:] > (MAX_CHANNELS,)
    ):
        raise InputError(
            "audio must be floats or signed PCM, shaped (samples,) or (samples, channels)"
        )
    if not samples.size:
        raise InputError("it holds no samples")
    return np.asarray(_mixed_down(samples) if samples.ndim == 2 else samples, np.float32)
