"""Give the development set's utterances, in turn, no noise and each generated one."""

from itertools import cycle, product
from pathlib import Path

from streamfuse.arrays import Array
from streamfuse.audio.mixing import mix
from streamfuse.audio.noises import GENERATORS, generate
from streamfuse.seeds import random_for, stable_number
from streamfuse.storage.store import Entry, Store, write_store

SNRS_DB = (15, 5)


def run(speech: Path, audio: Path, seed: int) -> None:
    store = Store(speech)
    noises = {n: generate(n, random_for(seed, "dev noise", n), store.rate) for n in GENERATORS}
    turns = cycle([None, *product(SNRS_DB, noises)])

    def mixed(utterance: Entry, samples: Array) -> Array:
        if (turn := next(turns)) is None:
            return samples
        snr_db, name = turn
        offset = stable_number(seed, name, utterance.id)
        return mix(samples, noises[name], snr_db, store.rate, offset)

    write_store(audio, store.contents, store.mapped(mixed))
