"""Put the test set in one condition."""

from pathlib import Path

from streamfuse.arrays import Array
from streamfuse.audio.mixing import mix
from streamfuse.conditions import Condition
from streamfuse.seeds import stable_number
from streamfuse.storage.hdf5 import load_arrays
from streamfuse.storage.store import Entry, Store, write_store


def run(speech: Path, noise: Path | None, audio: Path, condition: Condition, seed: int) -> None:
    store, noise_arrays = Store(speech), load_arrays(noise)[1] if noise else {}

    def in_condition(utterance: Entry, samples: Array) -> Array:
        if condition.snr_db is not None:
            offset = stable_number(seed, condition.noise, utterance.id)
            samples = mix(samples, noise_arrays["samples"], condition.snr_db, store.rate, offset)
        return samples

    write_store(audio, store.contents, store.mapped(in_condition))
