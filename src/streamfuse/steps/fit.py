"""Fit a further stream's Gaussians to the lead's states: Joshi's fused HMM."""

from pathlib import Path

from streamfuse.front_ends import front_end_named
from streamfuse.hmm.model import Lexicon, as_arrays
from streamfuse.hmm.training import Trainer
from streamfuse.storage.hdf5 import save_arrays
from streamfuse.storage.store import Store


def run(
    features: Path, alignment: Path, gaussians: Path, mixtures: int, silence_factor: int,
    threads: int,
) -> None:  # fmt: skip
    store, paths = Store(features), Store(alignment)
    columns = front_end_named(store.contents.front_end).value_columns
    lexicon = Lexicon(paths.contents.lexicon)
    trainer = Trainer(store, columns, lexicon, mixtures, silence_factor, threads)
    save_arrays(gaussians, {}, as_arrays(trainer.fit(list(paths))))
