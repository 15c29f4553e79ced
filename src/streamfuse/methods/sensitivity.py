"""Zhang's output sensitivity to a stream (equation 7), along a path of states."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.gaussian import log_peaks
from streamfuse.hmm.model import Mixtures
from streamfuse.likelihoods.rejection import garbage_density


class SensitivitySums(NamedTuple):
    """Of two streams, over the frames of one utterance."""

    frames: float
    fullband_sensitivity: float
    subband_sensitivity: float
    fullband_rejected: float  # each frame adds the share of its components
    subband_rejected: float
    # Over the frames where the full band is rejected more than the sub-band, and where less.
    frames_more: float
    frames_less: float
    sensitivity_more: float  # the full band's
    sensitivity_less: float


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


def in_percent(utterances: Sequence[SensitivitySums]) -> SensitivitySums:
    """Their totals, as percentages of all their frames."""
    totals = np.sum(utterances, axis=0)
    return SensitivitySums(*(100 * totals / max(SensitivitySums(*totals).frames, 1)).tolist())
