"""Count a further stream's codewords in the lead's states."""

from pathlib import Path

import numpy as np

from streamfuse.arrays import Array
from streamfuse.front_ends import front_end_named
from streamfuse.hmm.codebook import fit_codebook
from streamfuse.hmm.model import Lexicon
from streamfuse.seeds import random_for
from streamfuse.storage.hdf5 import save_arrays
from streamfuse.storage.store import Store

SAMPLED_FRAMES = 100_000


def run(features: Path, alignment: Path, table: Path, seed: int) -> None:
    store, paths = Store(features), Store(alignment)
    arrays: dict[str, Array] = {}
    states, step = (
        Lexicon(paths.contents.lexicon).state_count,
        store.offsets[-1] // SAMPLED_FRAMES + 1,
    )
    for model, columns in front_end_named(store.contents.front_end).value_columns.items():
        sample = np.concatenate(
            [store.rows(shard)[::step, columns].copy() for shard in store.shards]
        )
        aligned = ((x[:, columns], path) for x, path in zip(store, paths, strict=True) if len(path))
        book = fit_codebook(sample, aligned, states, random_for(seed, "codebook"))
        arrays |= {f"{model}:{name}": array for name, array in book._asdict().items()}
    save_arrays(table, {}, arrays)
