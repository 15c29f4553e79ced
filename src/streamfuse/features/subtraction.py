"""Linear spectral subtraction, and the distortion that it leaves in Zhang's cepstra."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.cepstra import FILTER_FLOOR, FULLBAND_DCT, SUBBAND_DCT, band_cepstra
from streamfuse.features.filterbank import filterbank, mel_weights, spectrum
from streamfuse.features.framing import regression_taps
from streamfuse.features.noise_estimate import noise_frames


class Subtracted(NamedTuple):
    """Mel filter outputs."""

    before: Array
    after: Array


Subtraction = Callable[[Array, int, float], Subtracted]  # from samples, their rate and a floor


def subtract(values: Array, noise: Array, floor: float) -> Array:
    """Values less the noise, but at least `floor` of what they were."""
    return np.asarray(np.maximum(values - noise, np.float32(floor) * values))


def on_mel_outputs(samples: Array, rate: int, floor: float) -> Subtracted:
    """max(Y - mean N, floor Y) on each filter's output."""
    outputs = filterbank(samples, rate)
    noise = outputs[noise_frames(outputs)].mean(axis=0)
    return Subtracted(outputs, subtract(outputs, noise, floor))


def on_power_spectrum(samples: Array, rate: int, floor: float) -> Subtracted:
    """max(|Y|^2 - mean |N|^2, floor |Y|^2) on each FFT bin, before the filters."""
    magnitudes, weights = spectrum(samples, rate), mel_weights(rate)
    outputs, powers = magnitudes @ weights, np.square(magnitudes)
    noise = powers[noise_frames(outputs)].mean(axis=0)
    return Subtracted(outputs, np.sqrt(subtract(powers, noise, floor)) @ weights)


def cepstra_and_distortion(outputs: Subtracted) -> Array:
    noise = outputs.before[noise_frames(outputs.before)].mean(axis=0)
    return np.hstack([band_cepstra(outputs.after), distortion(outputs.before, noise)])


def distortion(outputs: Array, noise: Array) -> Array:
    """(frames, 48): the power of each component's error. A reconstruction: see the docs.

    A log filter output is the more uncertain the larger the noise's share of it. Filters and
    frames are taken as independent, so powers pass through the squared DCT and regression.
    """
    uncertainty = np.square(np.minimum(noise / np.maximum(outputs, FILTER_FLOOR), 1))
    columns = []
    for dct in (FULLBAND_DCT, SUBBAND_DCT):
        static = uncertainty @ np.square(dct).T
        earlier, before, after, later = regression_taps(static)
        columns += [static, (before + after + 4 * (earlier + later)) / 100]
    return np.hstack(columns)
