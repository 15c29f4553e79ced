"""Zhang's two streams after spectral subtraction, with the distortion that it leaves in them."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.cepstra import band_cepstra
from streamfuse.features.filterbank import filterbank
from streamfuse.features.noise_estimate import noise_frames
from streamfuse.features.subtraction import distortion, subtract
from streamfuse.front_ends import Columns, FrontEnd, Signal


def compute(signal: Signal) -> Array:
    outputs = filterbank(signal.samples, signal.rate)
    noise = outputs[noise_frames(outputs)].mean(axis=0)
    cepstra = band_cepstra(subtract(outputs, noise, signal.floor))
    return np.hstack([cepstra, distortion(outputs, noise)])


FRONT_END = FrontEnd(
    compute,
    {
        "fullband": Columns(slice(0, 24), distortion=slice(48, 72)),
        "subband": Columns(slice(24, 48), distortion=slice(72, 96)),
    },
    is_for_training=False,
    needs_floor=True,
)
