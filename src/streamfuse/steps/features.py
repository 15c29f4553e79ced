"""Run one front end over one set of audio."""

from streamfuse.arrays import Array, Json
from streamfuse.compute.parallel import ordered_map
from streamfuse.features.front_ends import compute
from streamfuse.steps.context import Context
from streamfuse.storage.files import read_json
from streamfuse.storage.store import Store, write_store


def run(
    job: Context, front_end: str, audio: str, sources: Json, floor: str = "", clean: str = ""
) -> None:
    store, originals = Store(audio), Store(clean) if clean else None
    rate, tuned = store.description["rate"], read_json(floor)["floor"] if floor else 0

    def batch(shard: range) -> list[Array]:
        speech = originals.read(shard) if originals else [None] * len(shard)
        return [
            compute(front_end, samples, rate, floor=tuned, clean=original, sources=sources)
            for samples, original in zip(store.read(shard), speech, strict=True)
        ]

    # A user's front end need not be safe in threads.
    batches = ordered_map(batch, store.shards, 1 if sources else job.threads)
    write_store(job.output, store.description | {"front_end": front_end}, batches)
