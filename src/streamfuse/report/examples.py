"""A few utterances to listen to and study."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from streamfuse.arrays import Json
from streamfuse.features.ratemap import CHANNELS, centres_hz, ratemap
from streamfuse.methods.catalogue import SNR_COLUMNS
from streamfuse.report import figures
from streamfuse.results.scoring import align
from streamfuse.storage.store import Store

EXAMPLES = 3
MASK_THRESHOLD_DB = 7


def _hardest(conditions: list[Json]) -> list[Json]:
    """Each noise at its lowest SNR."""
    noisy = [condition for condition in conditions if condition["noise"] != "none"]
    lowest = min((condition["snr"] for condition in noisy), key=float, default="clean")
    return [condition for condition in conditions if condition["snr"] == lowest]


def examples(
    folder: Path, clean: Store, conditions: list[Json], utterances: pd.DataFrame
) -> Iterator[Json]:
    """Chosen by position and length alone, so that no method is flattered."""
    folder.mkdir()
    hardest, rate = _hardest(conditions), clean.description["rate"]
    lengths = [len(each["words"]) for each in clean.utterances]
    candidates = np.flatnonzero(np.array(lengths) >= np.median(lengths))
    for number, group in enumerate(np.array_split(candidates, min(EXAMPLES, len(candidates))), 1):
        index, condition = int(group[len(group) // 2]), hardest[(number - 1) % len(hardest)]
        said, speech, mixed = (
            clean.utterances[index],
            clean[index],
            Store(condition["audio"])[index],
        )
        gain = 0.9 / max(np.abs(mixed).max(), np.abs(speech).max(), 1e-9)
        for name, samples in (("clean", speech), ("noisy", mixed)):
            soundfile.write(folder / f"{number}-{name}.wav", gain * samples, rate)
        before, after = ratemap(speech, rate), ratemap(mixed, rate)
        mask = after[:, SNR_COLUMNS] > MASK_THRESHOLD_DB
        picture = figures.spectrograms(
            before[:, :CHANNELS], after[:, :CHANNELS], mask, centres_hz()
        )
        picture.savefig(folder / f"{number}.png", dpi=130)
        cell = (utterances.noise == condition["noise"]) & (utterances.snr == condition["snr"])
        rows = utterances[cell & (utterances.utterance == said["id"])]
        heard = {
            row.method: align(said["words"], row.hypothesis.split()) for row in rows.itertuples()
        }
        yield {"number": number, "said": said, "condition": condition, "heard": heard}
