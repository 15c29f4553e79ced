"""A front end: cepstra with a power law in place of the logarithm."""

import numpy as np
from scipy.fft import dct

from streamfuse import api


def features(samples, rate):
    """One row every 10 ms."""
    outputs = api.features(samples, rate, "filterbank")
    compressed = (outputs / (outputs.mean() + 1e-9)) ** 0.2
    cepstra = dct(compressed, norm="ortho")[:, :13]
    deltas = np.gradient(np.pad(cepstra, ((1, 1), (0, 0)), "edge"), axis=0)[1:-1]
    return np.hstack([cepstra - cepstra.mean(axis=0), deltas])
