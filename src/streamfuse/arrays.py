"""Names for common types, and the one layout of arrays that kernels are compiled for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # docstrings give the shapes


def for_kernel(array: Array) -> Array:
    array = np.ascontiguousarray(array, np.float32)
    return array if array.flags.writeable else array.copy()


def as_floats(samples: Array) -> Array:
    """16-bit PCM as float32 with full scale at 1. Anything else stays as it is."""
    return samples * np.float32(2**-15) if samples.dtype == np.int16 else samples


def sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))
