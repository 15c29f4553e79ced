"""Each utterance's sums of output sensitivity and rejection along the best path."""

from pathlib import Path

from streamfuse.likelihoods.rejection import ALPHA
from streamfuse.methods.method import settled
from streamfuse.methods.recogniser import Features, Recogniser
from streamfuse.methods.sensitivity import AlongPath, SensitivitySums, sensitivity_sums
from streamfuse.storage.store import Store, side_by_side
from streamfuse.storage.values import write_value


def _sums(recogniser: Recogniser, features: Features) -> SensitivitySums:
    path, method = recogniser.decode(features).states, recogniser.method
    alpha = settled(method.numbers[ALPHA.name])
    streams = [
        AlongPath.of(recogniser.mixtures(stream.model), alpha, frames.values[: len(path)], path)
        for stream, frames in zip(method.streams, recogniser.frames(features), strict=True)
    ]
    return sensitivity_sums(streams, recogniser.weights)


def run(recogniser: Path, features: list[Path], sums: Path) -> None:
    loaded = Recogniser.load(recogniser, trust=True)
    write_value(sums, [_sums(loaded, each) for each in side_by_side([*map(Store, features)])])
