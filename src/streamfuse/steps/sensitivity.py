"""Each utterance's sums of output sensitivity and rejection along the best path."""

from pathlib import Path

from streamfuse.likelihoods.rejection import ALPHA
from streamfuse.methods.method import settled
from streamfuse.methods.recogniser import Features, Recogniser
from streamfuse.methods.sensitivity import SensitivitySums, gradient, output_sensitivity
from streamfuse.storage.store import Store, side_by_side
from streamfuse.storage.values import write_value


def _sums(recogniser: Recogniser, features: Features) -> SensitivitySums:
    path, gradients, rejected = recogniser.decode(features).states, [], []
    alpha = settled(recogniser.method.numbers[ALPHA.name])
    for stream, frames in zip(recogniser.method.streams, recogniser.frames(features), strict=True):
        mixtures = recogniser.mixtures(stream.model)
        slope, kept = gradient(mixtures, alpha, frames.values[: len(path)], path)
        gradients.append(slope)
        rejected.append(1 - kept.mean(axis=1))
    fullband, subband = output_sensitivity(gradients, recogniser.weights).T
    more, less = rejected[0] > rejected[1], rejected[0] < rejected[1]
    per_frame = fullband, subband, *rejected, more, less, fullband[more], fullband[less]
    return SensitivitySums(len(path), *(float(values.sum()) for values in per_frame))


def run(recogniser: Path, features: list[Path], sums: Path) -> None:
    loaded = Recogniser.load(recogniser, trust=True)
    write_value(sums, [_sums(loaded, each) for each in side_by_side([*map(Store, features)])])
