"""Force the training set's frames onto an HMM's states."""

import numpy as np

from streamfuse.arrays import Array, Json
from streamfuse.corpus.check import is_trainable
from streamfuse.hmm.forward_backward import BEAM
from streamfuse.hmm.graph import compile_transcript
from streamfuse.hmm.likelihoods.gaussian import gaussian_scorer
from streamfuse.hmm.model import Lexicon, Mixtures
from streamfuse.hmm.search import Search
from streamfuse.methods.catalogue import columns
from streamfuse.steps.context import Context
from streamfuse.storage.hdf5 import load_arrays, part
from streamfuse.storage.store import Store, write_store


def run(job: Context, hmm: str, features: str) -> None:
    (about, arrays), store = load_arrays(hmm), Store(features)
    lexicon = Lexicon(about["lexicon"])
    models = {name: gaussian_scorer(Mixtures(**part(name, arrays))) for name in about["models"]}

    def path(utterance: Json, frames: Array) -> Array:
        if not is_trainable(utterance, about["states"]):
            return np.zeros(0, np.int32)
        search = Search(
            compile_transcript(lexicon, utterance["words"]), arrays["transitions"], BEAM
        )
        scorers = [model.on(frames[:, columns(name)]) for name, model in models.items()]
        return search(scorers, len(frames)).states.astype(np.int32)

    def batch(shard: range) -> list[Array]:
        return [*map(path, store.utterances[shard.start : shard.stop], store.read(shard))]

    description = store.description | {"lexicon": about["lexicon"]}
    write_store(job.output, description, map(batch, store.shards))
