"""Choosing open values on the development set. A list in a method's settings is a grid."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from streamfuse.arrays import Array
from streamfuse.methods.grids import Bounds, Choice, Grid, Values, choose
from streamfuse.methods.method import Method, Tunable
from streamfuse.methods.model_file import Description
from streamfuse.methods.recogniser import Features, Recogniser
from streamfuse.results.scoring import count_errors, total
from streamfuse.storage.store import Entry

POSITIVE = Bounds(above=0)


def grids(method: Method) -> dict[str, Grid]:
    """By name, in the order in which they are searched."""
    found = {}

    def add(name: str, value: Tunable | None, bounds: Bounds) -> None:
        if isinstance(value, list):
            found[name] = Grid.of(value, bounds)

    for number, stream in enumerate(method.streams, 1):
        add(f"weight {number}", stream.weight, POSITIVE)
    for name, value in sorted(method.options.items()):
        if isinstance(value, list):
            found[f"options.{name}"] = Grid(value)
    options = {option for likelihood in method.likelihoods for option in likelihood.options}
    for option in sorted(options, reverse=True):
        add(option.name, method.numbers[option.name], Bounds(option.above))
    add("penalty", method.penalty, Bounds())
    add("beam", method.beam, POSITIVE)
    return found


def with_values(method: Method, values: Values) -> Method:
    return replace(
        method,
        streams=tuple(
            replace(stream, weight=values.get(f"weight {number}", stream.weight))
            for number, stream in enumerate(method.streams, 1)
        ),
        options={name: values.get(f"options.{name}", old) for name, old in method.options.items()},
        numbers={name: values.get(name, old) for name, old in method.numbers.items()},
        penalty=values.get("penalty", method.penalty),
        beam=values.get("beam", method.beam),
    )


def _mean_mask(recogniser: Recogniser, features: Sequence[Features]) -> float | None:
    def masks(utterance: Features) -> list[Array]:
        return [each.mask for each in recogniser.scored(utterance) if each.mask is not None]

    if not masks(features[0]):
        return None
    return float(np.concatenate([x.mean(axis=1) for f in features for x in masks(f)]).mean())


def _tune_grids(
    description: Description,
    arrays: dict[str, Array],
    features: Sequence[Features],
    utterances: Sequence[Entry],
) -> Description:
    def settled(values: Values) -> Description:
        return replace(description, method=with_values(description.method, values))

    def measure(values: Values) -> float:
        recogniser = Recogniser(settled(values), arrays)
        pairs = zip(utterances, map(recogniser.decode, features), strict=True)
        return total(
            count_errors(list(said.words), recogniser.words(path)) for said, path in pairs
        ).accuracy

    grid = grids(description.method)
    values, score = choose(grid, measure)
    tuned = {name: Choice(values[name], grid[name].values) for name in grid}
    return replace(settled(values), tuned=tuned, dev_accuracy=score)


def tune(
    description: Description,
    arrays: dict[str, Array],
    features: Sequence[Features],
    utterances: Sequence[Entry],
) -> Description:
    """The description with its grids settled, and a record of the choice.

    Of several subtractions, each is tuned in full before the best is kept.
    """
    subtractions = list(description.method.subtracted_by)
    each = [
        _tune_grids(replace(description, method=method), arrays, features, utterances)
        for method in description.method.with_each_subtraction
    ]
    best = max(each, key=lambda tuned: tuned.dev_accuracy)
    if len(subtractions) > 1:
        choice = Choice(best.method.subtracted_by[0], subtractions)
        best = replace(best, tuned=best.tuned | {"subtraction": choice})
    return replace(best, mean_mask=_mean_mask(Recogniser(best, arrays), features))
