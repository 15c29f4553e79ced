"""Train an HMM on one front end."""

from pathlib import Path

import numpy as np

from streamfuse.arrays import Array
from streamfuse.corpus.check import is_trainable, trained_words
from streamfuse.features.framing import frame_sizes
from streamfuse.front_ends import front_end_named
from streamfuse.hmm.files import save_hmm
from streamfuse.hmm.model import Lexicon, States
from streamfuse.hmm.segmentation import silence, speech_or_silence
from streamfuse.hmm.training import Trainer
from streamfuse.storage.store import Entry, Store


def run(
    features: Path, audio: Path, hmm: Path, states: States, mixtures: int, silence_factor: int,
    threads: int,
) -> None:  # fmt: skip
    store = Store(features)
    lexicon = Lexicon(trained_words(store.utterances, states))

    def first_path(utterance: Entry, samples: Array) -> Array:
        if not is_trainable(utterance, states):
            return np.zeros(0, np.int32)
        if not utterance.words:
            return silence(utterance.frames)
        return speech_or_silence(samples, frame_sizes(store.rate)[1], utterance.frames)

    columns = front_end_named(store.contents.front_end).value_columns
    trainer = Trainer(store, columns, lexicon, mixtures, silence_factor, threads)
    save_hmm(
        hmm, trainer.baum_welch([*map(first_path, store.utterances, Store(audio), strict=True)])
    )
