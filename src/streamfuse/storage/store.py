"""An array per utterance (samples, features or states), kept as one matrix plus offsets."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np

from streamfuse.arrays import Array, Json, as_floats
from streamfuse.storage import hdf5

SHARD_BYTES = 1 << 22
CHUNK_BYTES = 1 << 18


def _append(file: h5py.File, rows: Array) -> None:
    tail = rows.shape[1:]
    if "data" not in file:
        chunk = (max(1, CHUNK_BYTES // rows.itemsize // int(np.prod(tail))), *tail)
        file.create_dataset(
            "data", (0, *tail), rows.dtype, maxshape=(None, *tail), chunks=chunk, fill_time="never"
        )
    data = file["data"]
    data.resize(len(data) + len(rows), axis=0)
    data[len(data) - len(rows) :] = rows


def _widen(file: h5py.File) -> None:
    pcm = file.pop("data")
    for start in range(0, len(pcm), SHARD_BYTES):
        _append(file, as_floats(pcm[start : start + SHARD_BYTES]))


def write_store(path: Path, description: Json, batches: Iterable[list[Array]]) -> None:
    """`description["utterances"]` lists each one's id, speaker and words, in order.

    Samples are kept in 16 bits if all come so, and are always read as floats.
    """
    with hdf5.create(path, description) as file:
        lengths, is_pcm = [0], True
        for batch in filter(None, batches):
            if is_pcm and any(array.dtype != np.int16 for array in batch):
                is_pcm = False
                if "data" in file:
                    _widen(file)
            _append(file, np.concatenate(batch if is_pcm else [*map(as_floats, batch)]))
            lengths += map(len, batch)
        file["offsets"] = np.cumsum(lengths, dtype=np.int64)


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

    def rows(self, shard: range) -> Array:
        return as_floats(self._data[self.offsets[shard.start] : self.offsets[shard.stop]])

    def read(self, shard: range) -> list[Array]:
        rows, bounds = self.rows(shard), self.offsets[shard.start : shard.stop + 1]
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
