"""Run one front end over one set of audio."""

from dataclasses import replace
from pathlib import Path

from streamfuse.arrays import Array
from streamfuse.compute.parallel import ordered_map
from streamfuse.front_ends import Signal, front_end_named
from streamfuse.methods.grids import Choice
from streamfuse.plugins import OwnCode
from streamfuse.storage.store import Store, write_store
from streamfuse.storage.values import read_value


def run(
    audio: Path, floor: Path | None, clean: Path | None, features: Path, front_end: str,
    files: list[str], threads: int,
) -> None:  # fmt: skip
    store, originals = Store(audio), Store(clean) if clean else None
    code, tuned_floor = (
        OwnCode.read([front_end], files),
        read_value(floor, Choice).value if floor else 0,
    )
    compute = front_end_named(front_end, code).compute

    def batch(shard: range) -> list[Array]:
        speech = originals.read(shard) if originals else [None] * len(shard)
        return [
            compute(Signal(samples, store.rate, tuned_floor, original))
            for samples, original in zip(store.read(shard), speech, strict=True)
        ]

    # A user's front end need not be safe in threads.
    batches = ordered_map(batch, store.shards, 1 if code.sources else threads)
    write_store(features, replace(store.contents, front_end=front_end), batches)
