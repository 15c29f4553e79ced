"""Runs on different hosts, which see each other only through their lock files."""

import os
import platform
import time

import pytest

from streamfuse.storage import lock
from streamfuse.storage.lock import SILENCE_S, InUse, exclusive

OTHER_HOST = f"not_{platform.node()}"


def silent_for(path, seconds):
    path.touch()
    os.utime(path, (time.time() - seconds,) * 2)
    return path


@pytest.mark.parametrize("seconds", [0, SILENCE_S - 20, -60])  # its clock may be ahead
def test_a_fresh_lock_from_another_host_refuses_the_run(tmp_path, seconds):
    theirs = silent_for(tmp_path / f"99999999_5_{OTHER_HOST}", seconds)
    with pytest.raises(InUse) as caught, exclusive(tmp_path):
        pass
    assert f"process 99999999 on {OTHER_HOST}." in str(caught.value)
    assert list(tmp_path.iterdir()) == [theirs]


def test_a_silent_lock_from_another_host_is_cleared(tmp_path):
    with exclusive(tmp_path):
        [mine] = tmp_path.iterdir()
    # It names a process that lives here, which says nothing of the other host.
    pid, started, _ = mine.name.split("_", 2)
    silent_for(tmp_path / f"{pid}_{started}_{OTHER_HOST}", SILENCE_S + 1)
    with exclusive(tmp_path):
        assert list(tmp_path.iterdir()) == [mine]
    assert not list(tmp_path.iterdir())


def test_a_run_keeps_its_own_lock_fresh(tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "HEARTBEAT_S", 0.01)
    with exclusive(tmp_path):
        [mine] = tmp_path.iterdir()
        silent_for(mine, 2 * SILENCE_S)
        deadline = time.monotonic() + 10
        while time.time() - mine.stat().st_mtime > SILENCE_S:
            assert time.monotonic() < deadline
            time.sleep(0.01)
