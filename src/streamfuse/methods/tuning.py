"""Choosing open values on the development set. A list in a method's settings is a grid."""

import copy
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from streamfuse.arrays import Array, Json
from streamfuse.methods.recogniser import Features, Recogniser
from streamfuse.results.scoring import count_errors, total

NUMBERS = ("threshold", "slope", "alpha", "penalty", "beam")


def _settings(method: Json) -> dict[str, tuple[Json, str]]:
    """Each tunable value's name, and the mapping and key that hold it."""
    return {
        **{f"weight {i}": (stream, "weight") for i, stream in enumerate(method["streams"], 1)},
        **{f"options.{name}": (method["options"], name) for name in sorted(method["options"])},
        **{name: (method, name) for name in NUMBERS},
    }


def grids(method: Json) -> dict[str, list[Any]]:
    values = {name: holder[key] for name, (holder, key) in _settings(method).items()}
    return {name: value for name, value in values.items() if isinstance(value, list)}


def with_values(method: Json, values: Json) -> Json:
    method = copy.deepcopy(method)
    for name, (holder, key) in _settings(method).items():
        holder[key] = values.get(name, holder[key])
    return method


def choose(grid: dict[str, list[Any]], measure: Callable[[Json], float]) -> tuple[Json, float]:
    """Coordinate ascent from each list's first value, which only a better score displaces."""

    @cache
    def score(point: tuple[int, ...]) -> float:
        result = measure(values_at(point))
        print(f"{values_at(point)}: {result:.2f}")
        return result

    def values_at(point: tuple[int, ...]) -> Json:
        return {name: grid[name][index] for name, index in zip(grid, point, strict=True)}

    best, previous = (0,) * len(grid), None
    while best != previous:
        previous = best
        for axis, values in enumerate(grid.values()):
            line = [(*best[:axis], index, *best[axis + 1 :]) for index in range(len(values))]
            best = max([best, *line], key=score)
    return values_at(best), score(best)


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
    tuned = {name: {"value": values[name], "grid": grid[name]} for name in grid}
    return settled(values) | {"tuned": tuned, "dev_accuracy": score}
