"""The shell command of a job, and the worker that answers it."""

import atexit
import os
import select
import shlex
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache

from streamfuse.pipeline import client
from streamfuse.pipeline.job import Job

WORKER = [sys.executable, "-P", "-m", "streamfuse.pipeline.worker"]
# glibc would hand each shard's memory back to the system, and fault it in again for the next.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 27)}


def _start_worker_when_needed(listener: socket.socket) -> None:
    with listener:
        select.select([listener], [], [])
        worker = subprocess.Popen(
            [*WORKER, str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=KEEP_MEMORY | os.environ,
        )
    atexit.register(worker.communicate)


@cache
def _offer_worker() -> None:
    """To this process's jobs, on a socket that only this user can reach."""
    os.environ.pop(client.ADDRESS_VARIABLE, None)  # a cluster's job inherits the scheduler's
    folder, listener = tempfile.TemporaryDirectory(), socket.socket(socket.AF_UNIX)
    atexit.register(folder.cleanup)
    with suppress(OSError):  # such as a path too long for a socket; each job then starts by itself
        listener.bind(address := os.path.join(folder.name, "worker"))
        listener.listen(socket.SOMAXCONN)
        os.environ[client.ADDRESS_VARIABLE] = address
        threading.Thread(target=_start_worker_when_needed, args=[listener], daemon=True).start()


def shell_command(job: Job, may_use_network: bool) -> str:
    """macOS's network libraries crash in a forked child, so such a job starts by itself."""
    _offer_worker()
    start = client.ALONE if may_use_network else [sys.executable, "-I", "-S", client.__file__]
    return shlex.join([*start, *job.arguments()])
