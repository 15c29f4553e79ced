"""Mix a test set with one noise at one SNR, or the development set with all generated ones."""

from streamfuse.arrays import Array
from streamfuse.audio.mixing import mix
from streamfuse.audio.noises import GENERATORS, generate
from streamfuse.seeds import random_for, stable_number
from streamfuse.steps.context import Context
from streamfuse.storage.hdf5 import load_arrays
from streamfuse.storage.store import Store, write_store

DEV_SNRS = (15, 5)


def run(
    job: Context, audio: str, seed: int, noise: str = "", name: str = "", snr: float = 0
) -> None:
    store = Store(audio)
    rate = store.description["rate"]
    turns: list[tuple[str, Array, float] | None]
    if noise:
        turns = [(name, load_arrays(noise)[1]["samples"], snr)]
    else:
        noises = {
            kind: generate(kind, random_for(seed, "dev noise", kind), rate) for kind in GENERATORS
        }
        turns = [None, *((kind, noises[kind], level) for level in DEV_SNRS for kind in noises)]

    def mixed(index: int, speech: Array) -> Array:
        if (turn := turns[index % len(turns)]) is None:
            return speech
        offset = stable_number(seed, turn[0], store.utterances[index]["id"])
        return mix(speech, turn[1], turn[2], rate, offset)

    batches = ([*map(mixed, shard, store.read(shard))] for shard in store.shards)
    write_store(job.output, store.description, batches)
