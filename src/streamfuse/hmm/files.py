"""An HMM as a file of the cache."""

from pathlib import Path

from streamfuse.hmm.model import Hmm, Lexicon, Mixtures, as_arrays
from streamfuse.storage.hdf5 import load_arrays, part, save_arrays


def save_hmm(path: Path, hmm: Hmm) -> None:
    arrays = {"transitions": hmm.transitions, **as_arrays(hmm.streams)}
    save_arrays(path, (hmm.lexicon.lengths, list(hmm.streams)), arrays)


def load_hmm(path: Path) -> Hmm:
    (lengths, models), arrays = load_arrays(path)
    streams = {model: Mixtures(**part(model, arrays)) for model in models}
    return Hmm(Lexicon(lengths), arrays["transitions"], streams)
