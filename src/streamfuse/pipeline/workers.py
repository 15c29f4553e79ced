"""Handing jobs to worker processes, which spare each job the start of Python and its libraries."""

import atexit
import json
import os
import subprocess
import sys
from contextlib import suppress

from streamfuse.errors import JobFailed

COMMAND = [sys.executable, "-P", "-m", "streamfuse.steps"]
# glibc would hand each shard's memory back to the system, and fault it in again for the next.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 27)}
_idle: list[subprocess.Popen[str]] = []


def _take() -> subprocess.Popen[str]:
    with suppress(IndexError):
        while (worker := _idle.pop()).poll() is not None:
            pass
        return worker
    return subprocess.Popen(
        COMMAND,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=KEEP_MEMORY | os.environ | {"PYTHONIOENCODING": "utf-8:backslashreplace"},
    )


def run_job(order: str, threads: int, log: str, temporary_folder: str) -> None:
    """Safe to call from several threads: there is a worker for each job that runs at once."""
    worker = _take()
    assert worker.stdin and worker.stdout
    print(json.dumps([order, threads, log, temporary_folder]), file=worker.stdin, flush=True)
    status = worker.stdout.readline().strip()
    if status.lstrip("-").isdigit():
        _idle.append(worker)
    if status != "0":
        raise JobFailed(f"Exit status {status or worker.wait()}. See {log}")


@atexit.register
def _dismiss() -> None:
    while _idle:
        _idle.pop().communicate()
