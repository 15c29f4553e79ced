"""Searching lists of values for the best combination. A list that ends in `...` may grow."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

OPEN = "..."
Listed = list[float | str]  # numbers, and OPEN last if the grid may grow
Values = dict[str, Any]  # one from each grid, by its name


class Bounds(NamedTuple):
    """A grid grows only between these, and never reaches `above`."""

    above: float = -math.inf
    at_most: float = math.inf


@dataclass(frozen=True)
class Choice:
    value: Any
    grid: list[Any]  # as it ended


@dataclass
class Grid:
    values: list[Any]  # the first wins a tie
    bounds: Bounds | None = None  # None if it may not grow

    @classmethod
    def of(cls, listed: list[Any], bounds: Bounds) -> Grid:
        return cls(listed[:-1], bounds) if listed[-1] == OPEN else cls(list(listed))

    def grow_past(self, winner: Any) -> bool:
        """If `winner` is at an edge, continue the series: 4 7 10 with 13, and 20 40 80 with 160."""
        if self.bounds is None or min(self.values) < winner < max(self.values):
            return False
        edge, second, third, *_ = sorted(self.values, reverse=winner == max(self.values))
        beyond = min(edge + (edge - second) ** 2 / (second - third), self.bounds.at_most)
        beyond = float(f"{beyond:.6g}")
        if beyond <= self.bounds.above:
            beyond = (edge + self.bounds.above) / 2
        if beyond == edge:
            return False
        self.values.append(beyond)
        return True


def choose(grids: dict[str, Grid], measure: Callable[[Values], float]) -> tuple[Values, float]:
    """Coordinate ascent from each grid's first value, which only a better score displaces."""

    @cache
    def score(point: tuple[int, ...]) -> float:
        result = measure(values_at(point))
        print(f"{values_at(point)}: {result:.2f}")
        return result

    def values_at(point: tuple[int, ...]) -> Values:
        return {name: grids[name].values[i] for name, i in zip(grids, point, strict=True)}

    def best_along(axis: int, grid: Grid, point: tuple[int, ...]) -> tuple[int, ...]:
        line = [(*point[:axis], index, *point[axis + 1 :]) for index in range(len(grid.values))]
        point = max([point, *line], key=score)
        return best_along(axis, grid, point) if grid.grow_past(grid.values[point[axis]]) else point

    best, previous = (0,) * len(grids), None
    while best != previous:
        previous = best
        for axis, grid in enumerate(grids.values()):
            best = best_along(axis, grid, best)
    return values_at(best), score(best)
