"""The frame grid that every front end shares, and regression over it."""

import numpy as np

from streamfuse.arrays import Array, for_kernel
from streamfuse.compute.jit import kernel

PCM_SCALE = 32768


def frame_sizes(rate: int) -> tuple[int, int]:
    """Window (25 ms) and hop (10 ms) in samples."""
    return rate // 40, rate // 100


def frame_count(samples: int, rate: int) -> int:
    """Audio shorter than a window still gives one frame."""
    window, hop = frame_sizes(rate)
    return 1 + max(samples - window, 0) // hop


@kernel
def _regressions(static: Array, orders: int) -> Array:
    count, size = static.shape
    frames = np.empty((count, size * (orders + 1)), np.float32)
    for t in range(count):
        for i in range(size):
            frames[t, i] = static[t, i]
    for start in range(0, size * orders, size):
        for t in range(count):
            # d[t] = sum of k (c[t + k] - c[t - k]) / 10, for k = 1, 2
            before, after = frames[max(t - 1, 0), start:], frames[min(t + 1, count - 1), start:]
            earlier, later = frames[max(t - 2, 0), start:], frames[min(t + 2, count - 1), start:]
            delta = frames[t, start + size :]
            for i in range(size):
                delta[i] = (after[i] - before[i] + 2 * (later[i] - earlier[i])) * 0.1
    return frames


def with_deltas(static: Array, orders: int = 1) -> Array:
    """(frames, n) to (frames, n * (orders + 1)), as HTK's regression over two frames."""
    return _regressions(for_kernel(static), orders)


def regression_taps(frames: Array) -> tuple[Array, Array, Array, Array]:
    """The frames that each delta is made from: two before, one before, one after, two after."""
    padded = np.concatenate([frames[:1], frames[:1], frames, frames[-1:], frames[-1:]])
    return padded[:-4], padded[1:-3], padded[3:-1], padded[4:]
