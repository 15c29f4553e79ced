"""Choose the subtraction floor once for all methods, each at its own best word penalty."""

from pathlib import Path
from statistics import mean

from streamfuse.front_ends import FRONT_ENDS, Signal
from streamfuse.hmm.files import load_hmm
from streamfuse.hmm.model import Grammar, as_arrays
from streamfuse.methods.grids import Bounds, Choice, Grid, Listed, Values, choose
from streamfuse.methods.method import Method
from streamfuse.methods.model_file import Description
from streamfuse.methods.tuning import tune
from streamfuse.storage.store import Store
from streamfuse.storage.values import write_value


def run(
    hmm: Path, audio: Path, floor: Path, methods: list[Method], floors: Listed, grammar: Grammar
) -> None:
    (lexicon, transitions, streams), store = load_hmm(hmm), Store(audio)
    arrays = {"transitions": transitions, **as_arrays(streams)}

    def measure(values: Values) -> float:
        signals = (Signal(samples, store.rate, values["floor"]) for samples in store)
        features = [{"subtracted": FRONT_ENDS["subtracted"].compute(each)} for each in signals]
        untuned = (Description(dict(lexicon.lengths), store.rate, grammar, m) for m in methods)
        return mean(tune(each, arrays, features, store.utterances).dev_accuracy for each in untuned)

    grid = Grid.of(floors, Bounds(above=0, at_most=1))
    write_value(floor, Choice(choose({"floor": grid}, measure)[0]["floor"], grid.values))
