"""Linear spectral subtraction, and the distortion that it leaves in Zhang's cepstra."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.cepstra import FILTER_FLOOR, FULLBAND_DCT, SUBBAND_DCT
from streamfuse.features.framing import regression_taps


def subtract(outputs: Array, noise: Array, floor: float) -> Array:
    """Filter outputs less the noise, but at least `floor` of what they were."""
    return np.asarray(np.maximum(outputs - noise, np.float32(floor) * outputs))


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
