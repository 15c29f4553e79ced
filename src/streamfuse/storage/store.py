"""An array per utterance (samples, features or states), kept as one matrix plus offsets."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from streamfuse.arrays import Array, Json
from streamfuse.storage import hdf5

SHARD_BYTES = 1 << 22
CHUNK_BYTES = 1 << 18


def write_store(path: Path, description: Json, batches: Iterable[list[Array]]) -> None:
    """`description["utterances"]` lists each one's id, speaker and words, in order."""
    with hdf5.create(path, description) as file:
        offsets = [0]
        for batch in filter(None, batches):
            rows, start = np.concatenate(batch), offsets[-1]
            tail = rows.shape[1:]
            if "data" not in file:
                chunk = (max(1, CHUNK_BYTES // rows.itemsize // int(np.prod(tail))), *tail)
                data = file.create_dataset(
                    "data", (0, *tail), rows.dtype, maxshape=(None, *tail), chunks=chunk,
                    fill_time="never",
                )  # fmt: skip
            data.resize(start + len(rows), axis=0)
            data[start:] = rows
            offsets += [start + end for end in np.cumsum([len(array) for array in batch])]
        file["offsets"] = np.array(offsets, np.int64)


class Store:
    """Reads a shard at a time, so that memory does not grow with the corpus."""

    def __init__(self, path: Path | str) -> None:
        self._file, self.description = hdf5.open_checked(path)
        self.utterances: list[Json] = self.description["utterances"]
        self.offsets: Array = self._file["offsets"][()]
        self._data = self._file["data"]
        # Fixed units of work, so that sums do not depend on who computes them.
        rows = SHARD_BYTES * len(self._data) // max(self._data.nbytes, 1) + 1
        starts = np.flatnonzero(np.diff(self.offsets[:-1] // rows, prepend=-1)).tolist()
        self.shards = [range(*bounds) for bounds in pairwise([*starts, len(self)])]

    def read(self, shard: range) -> list[Array]:
        bounds = self.offsets[shard.start : shard.stop + 1]
        rows = self._data[bounds[0] : bounds[-1]]
        return [rows[start:stop] for start, stop in pairwise((bounds - bounds[0]).tolist())]

    def __len__(self) -> int:
        return len(self.utterances)

    def __getitem__(self, index: int) -> Array:
        return self.read(range(index, index + 1))[0]

    def __iter__(self) -> Iterator[Array]:
        for shard in self.shards:
            yield from self.read(shard)


def side_by_side(paths: Mapping[str, str]) -> Iterator[dict[str, Array]]:
    """Each utterance's arrays from several stores of one set."""
    for arrays in zip(*map(Store, paths.values()), strict=True):
        yield dict(zip(paths, arrays, strict=True))
