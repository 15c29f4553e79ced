"""Read one set's audio, once, at the experiment's rate. Problems are kept for the check."""

from collections.abc import Iterator
from pathlib import Path

from streamfuse.arrays import Array, as_floats
from streamfuse.audio.bandwidth import bandwidth_hz
from streamfuse.compute.parallel import ordered_map
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.listing import ListedSet
from streamfuse.errors import changed_during_the_run
from streamfuse.storage.store import Contents, write_store
from streamfuse.storage.values import read_value

BATCH = 24
BANDWIDTH_SAMPLES = 30


def run(listing: Path, audio: Path, threads: int) -> None:
    listed = read_value(listing, ListedSet)
    utterances, prepared, rate = listed.utterances, listed.preparation, listed.preparation.rate
    contents = Contents([], rate, rate // 2, listed.digest)

    def batches() -> Iterator[list[Array]]:
        work = (utterances[start : start + BATCH] for start in range(0, len(utterances), BATCH))
        widths: list[int] = []
        workers = 1 if prepared.is_synthetic else threads  # eSpeak has one voice at a time
        for batch in ordered_map(lambda some: [*map(prepared, some)], work, workers):
            contents.utterances += [entry for _, entry in batch]
            if len(widths) < BANDWIDTH_SAMPLES:
                samples, entry = batch[0]
                widths.append(
                    min(bandwidth_hz(as_floats(samples), rate), (entry.rate or rate) // 2)
                )
                contents.bandwidth_hz = sorted(widths)[len(widths) // 2]
            yield [samples for samples, _ in batch]

    write_store(audio, contents, batches())
    if listed.digest and Fingerprints().utterances(utterances) != listed.digest:
        raise changed_during_the_run("The corpus")
