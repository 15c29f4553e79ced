"""Write the example utterances as audio, and draw them."""

from pathlib import Path

import numpy as np
import soundfile

from streamfuse.features.ratemap import CHANNELS, centres_hz
from streamfuse.front_ends import Signal, ratemap
from streamfuse.report import figures
from streamfuse.report.contents import MASK_THRESHOLD_DB, example_indices
from streamfuse.storage.store import Store


def run(
    speech: Path, mixtures: list[Path], clean: list[Path], noisy: list[Path], pictures: list[Path]
) -> None:
    store = Store(speech)
    for number, index in enumerate(example_indices(store.utterances)):
        both = store[index], Store(mixtures[number])[index]
        gain = 0.9 / max(*(np.abs(samples).max() for samples in both), 1e-9)
        for path, samples in zip((clean[number], noisy[number]), both, strict=True):
            soundfile.write(path, gain * samples, store.rate)
        before, after = (ratemap.COLUMNS.of(ratemap.compute(Signal(x, store.rate))) for x in both)
        figures.spectrograms(
            before.values[:, :CHANNELS],
            after.values[:, :CHANNELS],
            after.snr_db > MASK_THRESHOLD_DB,
            centres_hz(),
        ).savefig(pictures[number], dpi=130)
