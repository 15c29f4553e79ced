import math
from dataclasses import replace

import h5py
import numpy as np
import pytest

from streamfuse.config.loading import gather, validate
from streamfuse.config.resolving import as_published, resolve
from streamfuse.errors import InputError
from streamfuse.experiment import Experiment
from streamfuse.methods.method import Method
from streamfuse.storage.files import atomically, write_text
from streamfuse.storage.hdf5 import FORMAT_VERSION, load_arrays, save_arrays
from streamfuse.storage.store import Contents, Entry, Store, write_store
from streamfuse.storage.values import as_json, read_value, write_value


def contents(count):
    return Contents([Entry(str(number), "s", ()) for number in range(count)], 8000)


def test_a_store_returns_each_utterance(tmp_path, random):
    arrays = [random.random((length, 999)) for length in random.integers(9, size=300)]
    write_store(tmp_path / "s.h5", contents(300), [arrays[:7], [], arrays[7:]])
    np.testing.assert_equal(list(Store(tmp_path / "s.h5")), arrays)


@pytest.mark.parametrize("floats_at", [None, 0, 3, 5])
def test_sixteen_bit_samples_stay_compact_unless_floats_join_them(tmp_path, random, floats_at):
    arrays = [random.integers(-(2**15), 2**15, 1_500_000, np.int16) for _ in range(6)]
    expected = [array / 2**15 for array in arrays]
    if floats_at is not None:
        arrays[floats_at] = expected[floats_at] = random.random(99, np.float32)
    write_store(path := tmp_path / "s.h5", contents(6), [arrays[:4], arrays[4:]])
    np.testing.assert_equal(list(Store(path)), expected)
    assert (path.stat().st_size < 20e6) == (floats_at is None)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_text(path := tmp_path / "a.txt", "old")
    with pytest.raises(OSError, match="full"), atomically(path) as draft:
        draft.write_text("ne")
        raise OSError("full")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_file_from_a_newer_release_is_refused(tmp_path):
    save_arrays(path := tmp_path / "m.h5", {"a": 1}, {"my/own.py:x": np.ones(2)})
    np.testing.assert_equal(load_arrays(path), ({"a": 1}, {"my/own.py:x": np.ones(2)}))
    with h5py.File(path, "a") as file:
        file.attrs["format_version"] = FORMAT_VERSION + 1
    with pytest.raises(InputError, match="newer release"):
        load_arrays(path)


SETTINGS = validate(gather([], {"tidigits": "corpus"}, use_local=False))


@pytest.mark.parametrize("name", SETTINGS.experiments)
def test_an_experiment_comes_back_from_json_as_it_was(tmp_path, name):
    write_value(path := tmp_path / "e.json", experiment := resolve(SETTINGS, name))
    assert read_value(path, Experiment) == experiment


@pytest.mark.parametrize("beam", [math.inf, [150, math.inf], [100, 200, 400, "..."], None])
def test_a_method_comes_back_from_json_with_any_beam(tmp_path, beam):
    [method] = as_published(["cor-weighted"], None)
    method = replace(method, beam=beam, options={"own": [1, "a", {"b": None}]})
    write_value(path := tmp_path / "m.json", method)
    assert read_value(path, Method) == method


def test_a_value_of_another_shape_is_refused(tmp_path):
    write_value(path := tmp_path / "m.json", contents(1))
    with pytest.raises(ValueError, match="streams"):
        read_value(path, Method)


def test_sorted_json_ignores_the_order_of_keys():
    assert as_json({"a": 1, "b": 2}, sort_keys=True) == as_json({"b": 2, "a": 1}, sort_keys=True)
