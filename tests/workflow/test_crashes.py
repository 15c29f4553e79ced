import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from changes import TABLES
from support import (
    COMMAND,
    ROOT,
    jobs_run,
    read_rows,
    result_files,
    streamfuse,
    tiny_config,
    write_config,
    write_project,
)

from streamfuse.errors import DISK_FULL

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
            process.communicate(timeout=120)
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
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    write_project(tmp_path)
    errors = streamfuse(tmp_path, "run", TABLES, succeeds=False, preexec_fn=small_disk).stderr
    assert "File too large" in errors
    assert "Log: results/tiny/logs/seed-1/prepare/" in errors
    streamfuse(tmp_path, "run", TABLES)
    assert result_files(tmp_path) == reference


def test_damaged_cache_files_are_rebuilt(tmp_path, reference):
    write_project(tmp_path)
    streamfuse(tmp_path, "run", TABLES)
    cache, draw = tmp_path / "results/tiny/cache", random.Random(1)
    for pattern in (
        "*/train/*.h5",
        "*/features/*.h5",
        "*/*/tune/*.h5",
        "*/*/decode/*.json",
        "scores.json",
        "*/mix/.streamfuse/*",
    ):
        paths = sorted(cache.glob(pattern))
        assert paths
        for path in paths:
            data, times = path.read_bytes(), path.stat()
            half = data[: len(data) // 2]
            path.write_bytes(draw.choice([b"", half, half.ljust(len(data), b"\0")]))
            os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    (tmp_path / ".snakemake/streamfuse/digests.json").write_text("{")
    streamfuse(tmp_path, "run", TABLES)
    assert result_files(tmp_path) == reference
    assert "train bands" in jobs_run(tmp_path)
    assert "prepare train" not in jobs_run(tmp_path)


def test_a_damaged_kernel_is_compiled_again(tmp_path):
    code = "from streamfuse import api; print(api.mix([0.5, -0.5] * 999, [1.0, -1.0], 0, 8000)[0])"

    def level():
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", code], env=env)

    first = level()
    for pattern in ("*.nbc", "*.nbi"):
        [path] = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:99])
        assert level() == first


def test_an_unwritable_home_gets_one_line(tmp_path):
    write_project(tmp_path)
    env = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "fan.wav"))
    [line] = streamfuse(tmp_path, "run", succeeds=False, env=env).stderr.splitlines()
    assert "cannot be written" in line


def test_a_full_disk_gets_one_line(tmp_path):
    with_recogniser(tmp_path, "import errno\nraise OSError(errno.ENOSPC, 'No space')\n")
    errors = streamfuse(tmp_path, "run", TABLES, succeeds=False).stderr
    assert [line for line in errors.splitlines() if line and " jobs, " not in line] == [DISK_FULL]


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


def with_recogniser(folder, source):
    write_project(folder)
    (folder / "own.py").write_text(source)
    methods = {"own": {"recogniser": "own.py"}}
    write_config(folder, tiny_config(methods=["own"]) | {"methods": methods})


def with_scorer(folder, source):
    """Its jobs are forked from the worker, and a recogniser's are not."""
    write_project(folder)
    scores = "def scores(frames, mixtures):\n    return frames[:, :1] * mixtures.first[1:] * 0\n"
    (folder / "own.py").write_text(source + scores)
    methods = {"own": {"streams": [{"model": "cmn", "likelihood": "own.py"}], "penalty": 0}}
    write_config(folder, tiny_config(methods=["own"]) | {"methods": methods})


def test_what_one_job_changes_does_not_reach_the_next(tmp_path):
    with_scorer(
        tmp_path,
        "import os, numpy\n"
        "numpy.loads = getattr(numpy, 'loads', 0) + 1\n"
        "with open('seen', 'a') as file:\n"
        "    print(numpy.loads, os.getppid(), file=file)\n",
    )
    streamfuse(tmp_path, "run", TABLES, "--cores=1")
    first, *others = (tmp_path / "seen").read_text().splitlines()
    assert first.startswith("1 ")
    assert others == [first] * 2


def test_a_job_killed_from_outside_is_reported(tmp_path):
    with_scorer(tmp_path, "import os\nos.kill(os.getpid(), 9)\n")
    errors = streamfuse(tmp_path, "run", TABLES, succeeds=False, timeout=120).stderr
    assert "tune failed: It left no message" in errors


def test_the_run_outlives_its_worker(tmp_path):
    with_scorer(
        tmp_path,
        "import os, psutil\n"
        "if 'streamfuse.pipeline.worker' in psutil.Process().parent().cmdline():\n"
        "    open('killed', 'w').close()\n"
        "    os.kill(os.getppid(), 9)\n",
    )
    streamfuse(tmp_path, "run", TABLES, "--cores=1", timeout=120)
    assert (tmp_path / "killed").exists()
    assert len(read_rows(tmp_path / TABLES)) == 2


def test_a_job_behaves_as_a_process_of_its_own(tmp_path):
    """It has no input, gets the temporary folder and ends in order, however loud a library is."""
    with_scorer(
        tmp_path,
        "import atexit, subprocess, tempfile\n"
        "subprocess.run(['cat'])\n"
        "atexit.register(tempfile.mkstemp, '.ended')\n",
    )
    (scratch := tmp_path / "scratch").mkdir()
    command = ["run", TABLES, "--default-resources", f"tmpdir='{scratch}'"]
    streamfuse(tmp_path, *command, env={"NUMBA_DEBUG_CACHE": "1"}, timeout=300)
    assert len(list(scratch.glob("*.ended"))) == 3


def test_a_job_that_may_use_the_network_is_no_forked_child(tmp_path):
    with_recogniser(
        tmp_path,
        "import psutil\n"
        "def transcribe(samples, rate):\n"
        "    job = psutil.Process()\n"
        "    return 'forked' if job.cmdline() == job.parent().cmdline() else 'fresh'\n",
    )
    streamfuse(tmp_path, "run", TABLES)
    rows = read_rows(tmp_path / "results/tiny/utterances.csv")
    assert {row["hypothesis"] for row in rows} == {"fresh"}


def test_code_edited_during_a_run_stops_it(tmp_path):
    package = shutil.copytree(ROOT / "src", tmp_path / "copy/src")
    for name in ("Snakefile", "config.yaml", "workflow"):
        (package.parent / name).symlink_to(ROOT / name)
    with_recogniser(
        tmp_path,
        "import streamfuse.steps.recognise as step\n"
        f"assert step.__file__.startswith({str(package)!r})\n"
        "open(step.__file__, 'a').write('EDITED = True\\n')\n"
        "def transcribe(samples, rate):\n"
        "    return 'one'\n",
    )
    env = {"PYTHONPATH": str(package)}
    errors = streamfuse(tmp_path, "run", TABLES, "--cores=1", succeeds=False, env=env).stderr
    assert "code changed during the run" in errors
