"""Choosing open values on the development set. A list in a method's settings is a grid."""

import copy
from collections.abc import Sequence

from streamfuse.arrays import Array, Json
from streamfuse.methods.grids import Bounds, Grid, choose
from streamfuse.methods.recogniser import Features, Recogniser
from streamfuse.results.scoring import count_errors, total

NUMBERS = ("threshold", "slope", "alpha", "penalty", "beam")
BOUNDS = {"threshold": Bounds(), "penalty": Bounds()}
BOUNDS |= dict.fromkeys(["weight", "slope", "alpha", "beam"], Bounds(above=0))


def _settings(method: Json) -> dict[str, tuple[Json, str]]:
    """Each tunable value's name, and the mapping and key that hold it."""
    return {
        **{f"weight {i}": (stream, "weight") for i, stream in enumerate(method["streams"], 1)},
        **{f"options.{name}": (method["options"], name) for name in sorted(method["options"])},
        **{name: (method, name) for name in NUMBERS},
    }


def grids(method: Json) -> dict[str, Grid]:
    return {
        name: Grid(listed) if name.startswith("options.") else Grid.of(listed, BOUNDS[key])
        for name, (holder, key) in _settings(method).items()
        if isinstance(listed := holder[key], list)
    }


def with_values(method: Json, values: Json) -> Json:
    method = copy.deepcopy(method)
    for name, (holder, key) in _settings(method).items():
        holder[key] = values.get(name, holder[key])
    return method


def tune(
    description: Json,
    arrays: dict[str, Array],
    features: Sequence[Features],
    utterances: Sequence[Json],
) -> Json:
    """A recogniser's description with its grids settled, and a record of the choice."""

    def settled(values: Json) -> Json:
        return description | {"method": with_values(description["method"], values)}

    def measure(values: Json) -> float:
        recogniser = Recogniser(settled(values), arrays)
        pairs = zip(utterances, map(recogniser.decode, features), strict=True)
        return total(
            count_errors(said["words"], recogniser.words(path)) for said, path in pairs
        ).accuracy

    grid = grids(description["method"])
    values, score = choose(grid, measure)
    tuned = {name: {"value": values[name], "grid": grid[name].values} for name in grid}
    return settled(values) | {"tuned": tuned, "dev_accuracy": score}
