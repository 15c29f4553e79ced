"""Zhang's output sensitivity to a stream (equation 7), along a path of states."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm.gaussian import log_peaks
from streamfuse.hmm.model import Mixtures
from streamfuse.likelihoods.rejection import garbage_density

ROUNDING = 1e-6


class SensitivitySums(NamedTuple):
    """Of two streams, over the frames of one utterance."""

    frames: float
    fullband_sensitivity: float
    subband_sensitivity: float
    fullband_rejected: float  # each frame adds the share of its components
    subband_rejected: float
    # Equation 9: the rejected components, and how far rejecting each lowered its stream's share.
    fullband_rejections: float
    subband_rejections: float
    fullband_lowering: float
    subband_lowering: float
    exceptions: float  # the rejections, in either stream, that raised it


class AlongPath(NamedTuple):
    """One stream's Gaussians in each frame's state."""

    weights: Array  # (frames, gaussians)
    log_density: Array  # (frames, gaussians, components)
    slopes: Array  # likewise, of minus the log density
    kept: Array  # (frames, components): equation 3's decisions

    @classmethod
    def of(cls, mixtures: Mixtures, alpha: float, frames: Array, path: Array) -> AlongPath:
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
        return cls(weights, log_density, slopes, kept)

    def gradient(self) -> Array:
        """Of the log of equation 1: (frames, components)."""
        scores = np.einsum("tmi,ti->tm", self.log_density, self.kept.astype(float))
        posteriors = self.weights * np.exp(scores - scores.max(axis=1, keepdims=True))
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        return np.asarray(-np.einsum("tm,tmi->ti", posteriors, self.slopes) * self.kept)

    def with_each_restored(self) -> tuple[Array, AlongPath]:
        """A row for each rejected component: its frame, with that component kept after all."""
        frames, components = np.nonzero(~self.kept)
        restored = AlongPath(*(array[frames] for array in self))
        restored.kept[range(len(frames)), components] = True
        return frames, restored


def output_sensitivity(gradients: Sequence[Array], weights: Sequence[float]) -> Array:
    """Equation 7 before its expectation: (frames, streams), equal where all is rejected."""
    pairs = zip(gradients, weights, strict=True)
    power = np.stack([np.square(weight * each).sum(axis=1) for each, weight in pairs], 1) + 1e-30
    return np.asarray(power / power.sum(axis=1, keepdims=True))


def sensitivity_sums(streams: Sequence[AlongPath], weights: Sequence[float]) -> SensitivitySums:
    gradients = [each.gradient() for each in streams]
    shares = output_sensitivity(gradients, weights)

    def lowering(stream: int) -> Array:
        """Equation 9's left side minus its right, for each rejected component."""
        frames, restored = streams[stream].with_each_restored()
        in_same_frames = [each[frames] for each in gradients]
        in_same_frames[stream] = restored.gradient()
        return np.asarray(output_sensitivity(in_same_frames, weights) - shares[frames])[:, stream]

    lowerings = [*map(lowering, range(len(streams)))]
    fields = [
        len(shares),
        *shares.sum(axis=0),
        *((~each.kept).mean(axis=1).sum() for each in streams),
        *map(len, lowerings),
        *(each.sum() for each in lowerings),
        sum((each < -ROUNDING).sum() for each in lowerings),
    ]
    return SensitivitySums._make(map(float, fields))


def in_percent(utterances: Sequence[SensitivitySums]) -> SensitivitySums:
    """Their totals, as percentages of all their frames."""
    totals = np.sum(utterances, axis=0)
    return SensitivitySums(*(100 * totals / max(SensitivitySums(*totals).frames, 1)).tolist())
