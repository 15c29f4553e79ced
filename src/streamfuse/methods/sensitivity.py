"""Zhang's output sensitivity to a stream (equation 7), along a path of states."""

from collections.abc import Sequence

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.likelihoods.gaussian import log_peaks
from streamfuse.hmm.likelihoods.rejection import garbage_density
from streamfuse.hmm.model import Mixtures


def gradient(mixtures: Mixtures, alpha: float, frames: Array, path: Array) -> tuple[Array, Array]:
    """The gradient of the log of equation 1, and equation 3's decisions; both (frames, size)."""
    first, sizes = mixtures.first[path, None], np.diff(mixtures.first)[path, None]
    index = np.arange(sizes.max(initial=1))
    rows = first + np.minimum(index, sizes - 1)
    weights = mixtures.weights[rows] * (index < sizes)
    error = frames[:, None] - mixtures.means[rows]
    slopes = error / mixtures.variances[rows]
    log_density = log_peaks(mixtures)[rows] - 0.5 * error * slopes
    marginal = np.einsum("tm,tmi->ti", weights, np.exp(log_density))
    in_range = (frames > mixtures.lowest) & (frames < mixtures.highest)
    kept = in_range & (marginal > garbage_density(mixtures, alpha))
    scores = np.einsum("tmi,ti->tm", log_density, kept.astype(float))
    posteriors = weights * np.exp(scores - scores.max(axis=1, keepdims=True))
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    return -np.einsum("tm,tmi->ti", posteriors, slopes) * kept, kept


def output_sensitivity(gradients: Sequence[Array], weights: Sequence[float]) -> Array:
    """Equation 7 before its expectation: (frames, streams), equal where all is rejected."""
    pairs = zip(gradients, weights, strict=True)
    power = np.stack([np.square(weight * each).sum(axis=1) for each, weight in pairs], 1) + 1e-30
    return np.asarray(power / power.sum(axis=1, keepdims=True))
