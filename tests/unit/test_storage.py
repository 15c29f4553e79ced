import subprocess
import sys

import h5py
import numpy as np
import pytest

from streamfuse.errors import InputError
from streamfuse.sources import PACKAGE, own_modules
from streamfuse.storage.files import atomically, write_text
from streamfuse.storage.hdf5 import FORMAT_VERSION, load_arrays, save_arrays
from streamfuse.storage.store import Store, write_store


def test_a_store_returns_each_utterance(tmp_path, random):
    arrays = [random.random((length, 999)) for length in random.integers(9, size=300)]
    write_store(tmp_path / "s.h5", {"utterances": [{}] * 300}, [arrays[:7], [], arrays[7:]])
    np.testing.assert_equal(list(Store(tmp_path / "s.h5")), arrays)


@pytest.mark.parametrize("floats_at", [None, 0, 3, 5])
def test_sixteen_bit_samples_stay_compact_unless_floats_join_them(tmp_path, random, floats_at):
    arrays = [random.integers(-(2**15), 2**15, 1_500_000, np.int16) for _ in range(6)]
    expected = [array / 2**15 for array in arrays]
    if floats_at is not None:
        arrays[floats_at] = expected[floats_at] = random.random(99, np.float32)
    write_store(path := tmp_path / "s.h5", {"utterances": [{}] * 6}, [arrays[:4], arrays[4:]])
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


@pytest.mark.parametrize("step", sorted(path.stem for path in PACKAGE.glob("steps/[a-z]*.py")))
def test_a_steps_fingerprint_covers_what_it_imports(step):
    module = f"streamfuse.steps.{step}"
    modules = "(n for n, m in sys.modules.items() if not hasattr(m, '__path__'))"
    code = f"import sys, {module}; print(*{modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    on_demand = {"streamfuse.audio.ffmpeg", "streamfuse.audio.cuts"}
    ours = {name for name in loaded if name.startswith("streamfuse.")}
    assert ours == set(own_modules(module)) - on_demand
    assert any(name.startswith("pandas") for name in loaded) == (step == "report")
    assert any(name.startswith("jax") for name in loaded) == (step == "network")
