"""HTK's normalised log energy, with its defaults."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from streamfuse.arrays import Array, as_floats
from streamfuse.features.framing import PCM_SCALE, frame_sizes

ESCALE, SILFLOOR_DB = 0.1, 50


def log_energy(samples: Array, rate: int) -> Array:
    """(frames,): 1 at the loudest frame. It is taken before pre-emphasis and the window."""
    window, hop = frame_sizes(rate)
    padded = np.pad(as_floats(samples) * PCM_SCALE, (0, max(window - len(samples), 0)))
    frames = sliding_window_view(padded, window)[::hop]
    logs = np.log(np.maximum(np.einsum("ti,ti->t", frames, frames), np.float32(1e-30)))
    below_peak = np.minimum(logs.max() - logs, SILFLOOR_DB / 10 * np.log(10))
    return np.asarray(1 - ESCALE * below_peak, np.float32)
