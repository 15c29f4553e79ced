"""Force the training set's frames onto an HMM's states."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from streamfuse.arrays import Array
from streamfuse.corpus.check import is_trainable
from streamfuse.front_ends import front_end_named
from streamfuse.hmm.files import load_hmm
from streamfuse.hmm.forward_backward import BEAM
from streamfuse.hmm.gaussian import gaussian_scorer
from streamfuse.hmm.graph import compile_transcript
from streamfuse.hmm.model import States
from streamfuse.hmm.search import Search
from streamfuse.storage.store import Entry, Store, write_store


def run(hmm: Path, features: Path, alignment: Path, states: States) -> None:
    (lexicon, transitions, streams), store = load_hmm(hmm), Store(features)
    columns = front_end_named(store.contents.front_end).value_columns
    models = {name: gaussian_scorer(mixtures) for name, mixtures in streams.items()}

    def path(utterance: Entry, frames: Array) -> Array:
        if not is_trainable(utterance, states):
            return np.zeros(0, np.int32)
        search = Search(compile_transcript(lexicon, utterance.words), transitions, BEAM)
        scorers = [model.on(frames[:, columns[name]]) for name, model in models.items()]
        return search(scorers, len(frames)).states.astype(np.int32)

    contents = replace(store.contents, lexicon=dict(lexicon.lengths))
    write_store(alignment, contents, store.mapped(path))
