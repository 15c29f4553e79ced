import pytest

from streamfuse.config.loading import gather, validate
from streamfuse.config.resolving import as_published, resolve
from streamfuse.config.schema import Method
from streamfuse.methods.grids import OPEN, Bounds, Grid, choose
from streamfuse.methods.tuning import grids
from streamfuse.studies import STUDIES


def test_tuning_climbs_and_keeps_the_first_value_on_ties():
    grid = {"a": Grid([1, 2, 3]), "b": Grid([5, 0, 9]), "flat": Grid.of([4, 2, 6, OPEN], Bounds())}
    best, score = choose(grid, lambda v: -abs(v["a"] - 3) - abs(v["b"] - 3 * v["a"]) / 4)
    assert (best, score) == ({"a": 3, "b": 9, "flat": 4}, 0)
    assert grid["flat"].values == [4, 2, 6]


@pytest.mark.parametrize(
    ("values", "bounds", "peak", "added"),
    [
        ([10, 0, 20, 40, 80], Bounds(), 320, [160, 320, 640]),
        ([10, 0, 20, 40, 80], Bounds(), -10, [-10, -20]),
        ([0.3, 0.1, 0.2], Bounds(above=0), 0.05, [0.05, 0.025]),
        ([0.4, 0.2, 0.8], Bounds(at_most=1), 1, [1]),
    ],
)
def test_an_open_grid_grows_while_its_edge_wins(values, bounds, peak, added):
    grid = Grid.of([*values, OPEN], bounds)
    assert choose({"x": grid}, lambda v: -abs(v["x"] - peak))[0] == {"x": peak}
    assert grid.values == values + added


def test_every_built_in_grid_is_open():
    names = [name for study in STUDIES.survey.values() for name in study.methods]
    found = [grid for method in as_published(names, None) for grid in grids(method).values()]
    assert len(found) > len(names)
    assert all(grid.bounds for grid in found)


def test_a_users_own_grid_stays_as_written():
    own = {
        "methods": {"own": {"streams": [{"model": "mfcc"}], "penalty": [5, 10, 20]}},
        "experiments": {
            "x": {"study": "zhang", "corpus": {"format": "synthetic"}, "methods": "own"}
        },
    }
    [method] = resolve(validate(gather([], own, use_local=False)), "x").methods
    assert choose(grids(method), lambda v: v["penalty"])[0] == {"penalty": 20}


def test_an_open_grid_needs_a_series_to_continue():
    with pytest.raises(ValueError, match="three or more"):
        Method(streams=[{"model": "mfcc"}], penalty=[5, 10, OPEN])
