"""Functions on lanes, good to float32 precision, and the layout that kernels read."""

import numpy as np

from streamfuse.arrays import Array, for_kernel
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, Lanes, exponent, maximum, rounded, two_to

LN2 = 0.6931471805599453


@helper
def exp(x: Lanes) -> Lanes:
    """For x up to 88. Stops falling at exp(-80), before slow subnormal numbers begin."""
    twos = maximum(x, -80.0) * (1 / LN2)
    whole = rounded(twos)
    r = (twos - whole) * LN2
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120)))))
    return series * two_to(whole)


@helper
def log(x: Lanes) -> Lanes:
    """For positive x."""
    whole = exponent(x * 2**0.5)
    mantissa = x * two_to(0 - whole)
    s = (mantissa - 1) / (mantissa + 1)
    square = s * s
    return whole * LN2 + s * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))


@kernel
def _transposed(frames: Array) -> Array:
    count, size = frames.shape
    rows = np.empty((size, (count + 2 * WIDTH - 2) // WIDTH * WIDTH), np.float32)
    for t in range(rows.shape[1]):
        frame = frames[min(t, count - 1)]
        for i in range(size):
            rows[i, t] = frame[i]
    return rows


def across_lanes(frames: Array) -> Array:
    """(frames, size) to (size, frames), padded so that lanes can start at any frame."""
    return _transposed(for_kernel(frames))
