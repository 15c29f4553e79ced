"""Train an HMM on one front end."""

import numpy as np

from streamfuse.arrays import Array, Json
from streamfuse.corpus.check import is_trainable, trained_words
from streamfuse.features.framing import frame_sizes
from streamfuse.hmm.model import Lexicon, as_arrays
from streamfuse.hmm.segmentation import silence, speech_or_silence
from streamfuse.hmm.training import Trainer
from streamfuse.methods.catalogue import columns, models_of
from streamfuse.steps.context import Context
from streamfuse.storage.hdf5 import save_arrays
from streamfuse.storage.store import Store


def run(
    job: Context, features: str, audio: str, front_end: str, states: int | Json, mixtures: int,
    silence_factor: int,
) -> None:  # fmt: skip
    store = Store(features)
    rate = store.description["rate"]
    lexicon = Lexicon(trained_words(store.utterances, states))

    def first_path(utterance: Json, samples: Array) -> Array:
        if not is_trainable(utterance, states):
            return np.zeros(0, np.int32)
        if not utterance["words"]:
            return silence(utterance["frames"])
        return speech_or_silence(samples, frame_sizes(rate)[1], utterance["frames"])

    streams = {model: columns(model) for model in models_of(front_end)}
    trainer = Trainer(store, streams, lexicon, mixtures, silence_factor, job.threads)
    hmm = trainer.baum_welch([*map(first_path, store.utterances, Store(audio))])
    description = {
        "lexicon": lexicon.lengths,
        "rate": rate,
        "states": states,
        "models": list(streams),
    }
    save_arrays(job.output, description, {"transitions": hmm.transitions, **as_arrays(hmm.streams)})
