"""Train one member of the network on the lead's alignment."""

from pathlib import Path

import numpy as np

from streamfuse.features.filterbank import filterbank
from streamfuse.hmm.model import Lexicon
from streamfuse.network.examples import Examples
from streamfuse.network.recipe import NETWORK, Recipe
from streamfuse.network.training import train_network
from streamfuse.seeds import random_for
from streamfuse.storage.hdf5 import load_arrays, save_arrays
from streamfuse.storage.store import Store


def run(
    features: Path, alignment: Path, noises: list[Path], weights: Path, recipe: Recipe,
    member: int, seed: int,
) -> None:  # fmt: skip
    aligned = Store(alignment)
    pairs = zip(Store(features), aligned, strict=True)
    # Half precision lets a large corpus fit in memory.
    kept = [
        (np.log(outputs + 1e-3).astype(np.float16), path) for outputs, path in pairs if len(path)
    ]
    logs, paths = zip(*kept, strict=True)
    recorded = [filterbank(load_arrays(noise)[1]["samples"], aligned.rate) for noise in noises]
    lexicon, random = Lexicon(aligned.contents.lexicon), random_for(seed, "network", member)
    examples = Examples(logs, paths, lexicon, aligned.rate, recipe, recorded, random)
    speakers = {utterance.speaker for utterance in aligned.utterances}
    trained = train_network(examples, member, len(speakers), recipe.steps)
    save_arrays(weights, {}, {f"{NETWORK}:{name}": array for name, array in trained.items()})
