import os
import random
import resource
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from changes import TABLES
from support import COMMAND, result_files, streamfuse, write_project

KILLS = 20


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    write_project(folder := tmp_path_factory.mktemp("reference"))
    streamfuse(folder, "run", TABLES)
    return result_files(folder)


def start(folder):
    """A run of our own in its own process group, once it has begun its jobs."""
    log = folder / "results/.logs/snakemake.log"
    log.unlink(missing_ok=True)
    process = subprocess.Popen(
        [*COMMAND, "run", TABLES], cwd=folder, start_new_session=True, stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )  # fmt: skip
    while process.poll() is None and not (log.exists() and log.stat().st_size):
        time.sleep(0.02)
    return process


def test_runs_killed_at_random_moments_resume_to_the_same_files(tmp_path, reference):
    write_project(tmp_path)
    draw, kills, finished = random.Random(1), 0, 0
    while kills < KILLS:
        process = start(tmp_path)
        try:
            errors = process.communicate(timeout=draw.uniform(0, 2.5))[1]
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(
                    process.pid,
                    draw.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM]),
                )
            process.communicate()
            kills += 1
        else:
            assert process.returncode == 0, errors
            assert result_files(tmp_path) == reference
            shutil.rmtree(tmp_path / "results")
            finished += 1
    streamfuse(tmp_path, "run", TABLES)
    assert result_files(tmp_path) == reference, f"after {finished} finished runs"
    assert list(tmp_path.rglob("*.partial")) == []


def test_a_write_error_is_named_and_the_run_resumes(tmp_path, reference):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    write_project(tmp_path)
    errors = streamfuse(tmp_path, "run", TABLES, succeeds=False, preexec_fn=small_disk).stderr
    assert "File too large" in errors
    assert "Log: results/tiny/logs/prepare/train" in errors
    streamfuse(tmp_path, "run", TABLES)
    assert result_files(tmp_path) == reference


def test_a_second_run_is_refused_until_the_first_is_dead(tmp_path, reference):
    write_project(tmp_path)
    first = start(tmp_path)
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        assert f"process {first.pid}" in streamfuse(tmp_path, "run", succeeds=False).stderr
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.communicate()
    streamfuse(tmp_path, "run", TABLES)
    assert result_files(tmp_path) == reference
