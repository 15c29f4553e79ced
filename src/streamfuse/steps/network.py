"""Train one member of the network on the lead's alignment."""

import numpy as np

from streamfuse.arrays import Json
from streamfuse.features.filterbank import filterbank
from streamfuse.hmm.model import Lexicon
from streamfuse.network.examples import Examples
from streamfuse.network.training import train_network
from streamfuse.seeds import random_for
from streamfuse.steps.context import Context
from streamfuse.storage.hdf5 import load_arrays, save_arrays
from streamfuse.storage.store import Store


def run(
    job: Context,
    features: str,
    alignment: str,
    recipe: Json,
    member: int,
    noises: list[str],
    rate: int,
    seed: int,
) -> None:
    aligned = Store(alignment)
    pairs = zip(Store(features), aligned, strict=True)
    # Half precision lets a large corpus fit in memory.
    kept = [
        (np.log(outputs + 1e-3).astype(np.float16), path) for outputs, path in pairs if len(path)
    ]
    logs, paths = zip(*kept, strict=True)
    recorded = [filterbank(load_arrays(noise)[1]["samples"], rate) for noise in noises]
    lexicon = Lexicon(aligned.description["lexicon"])
    random = random_for(seed, "network", member)
    examples = Examples(logs, paths, lexicon, rate, recipe, recorded, random)
    speakers = {utterance["speaker"] for utterance in aligned.utterances}
    weights = train_network(examples, member, len(speakers), recipe["steps"])
    save_arrays(job.output, {}, {f"network:{name}": array for name, array in weights.items()})
