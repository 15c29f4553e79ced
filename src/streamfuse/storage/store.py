"""An array per utterance (samples, features or states), kept as one matrix plus offsets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import h5py
import numpy as np

from streamfuse.arrays import Array, as_floats
from streamfuse.errors import Problem
from streamfuse.storage import hdf5
from streamfuse.storage.values import typed

SHARD_BYTES = 1 << 22
CHUNK_BYTES = 1 << 18


@dataclass
class Entry:
    """What is known of one utterance of a store."""

    id: str
    speaker: str
    words: tuple[str, ...]
    frames: int = 0  # none if it has a problem
    rate: int = 0  # of its files
    silent: bool = False
    problems: tuple[Problem, ...] = ()


@dataclass
class Contents:
    utterances: list[Entry]
    rate: int
    bandwidth_hz: int = 0
    digest: str | None = None  # of the recordings, unless they are synthetic
    front_end: str = ""  # of features
    lexicon: dict[str, int] = field(default_factory=dict)  # of an alignment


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


def write_store(path: Path, contents: Contents, batches: Iterable[list[Array]]) -> None:
    """Samples are kept in 16 bits if all come so, and are always read as floats."""
    with hdf5.create(path, contents) as file:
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
        self._file, description = hdf5.open_checked(path)
        self.contents = typed(description, Contents)
        self.utterances, self.rate = self.contents.utterances, self.contents.rate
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

    def mapped(self, function: Callable[[Entry, Array], Array]) -> Iterator[list[Array]]:
        """Each utterance's result in order, a shard at a time."""
        for shard in self.shards:
            entries = self.utterances[shard.start : shard.stop]
            yield [*map(function, entries, self.read(shard), strict=True)]

    def __len__(self) -> int:
        return len(self.utterances)

    def __getitem__(self, index: int) -> Array:
        return self.read(range(index, index + 1))[0]

    def __iter__(self) -> Iterator[Array]:
        for shard in self.shards:
            yield from self.read(shard)


def side_by_side(stores: Sequence[Store]) -> Iterator[dict[str, Array]]:
    """Each utterance's features by front end, from several stores of one set."""
    front_ends = [store.contents.front_end for store in stores]
    for arrays in zip(*stores, strict=True):
        yield dict(zip(front_ends, arrays, strict=True))
