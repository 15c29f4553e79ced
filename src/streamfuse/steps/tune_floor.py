"""Choose the subtraction floor once for all methods, each at its own best word penalty."""

from statistics import mean

from streamfuse.arrays import Json
from streamfuse.features.front_ends import compute
from streamfuse.methods.grids import Bounds, Grid, choose
from streamfuse.methods.tuning import tune
from streamfuse.steps.context import Context
from streamfuse.storage.files import write_json
from streamfuse.storage.hdf5 import load_arrays
from streamfuse.storage.store import Store


def run(
    job: Context, hmm: str, audio: str, methods: list[Json], floors: list[float | str],
    grammar: list[list[str]] | None,
) -> None:  # fmt: skip
    (about, arrays), store = load_arrays(hmm), Store(audio)

    def measure(values: Json) -> float:
        features = [
            {"subtracted": compute("subtracted", x, about["rate"], **values)} for x in store
        ]
        descriptions = (
            about | values | {"grammar": grammar, "method": method} for method in methods
        )
        return float(
            mean(
                tune(each, arrays, features, store.utterances)["dev_accuracy"]
                for each in descriptions
            )
        )

    grid = Grid.of(floors, Bounds(above=0, at_most=1))
    write_json(job.output, choose({"floor": grid}, measure)[0] | {"grid": grid.values})
