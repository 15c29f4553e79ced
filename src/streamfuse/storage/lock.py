"""One process at a time, without file locks, which shared file systems often lack."""

import os
import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from streamfuse.errors import InputError

HEARTBEAT_S, SILENCE_S = 10, 90


class InUse(InputError):
    pass


def _age_mark(process: psutil.Process) -> int:
    """Tells a process from a later one with its id."""
    return int(10 * (process.create_time() - psutil.boot_time()))


def _lives(lock: Path) -> bool:
    pid, started, host = lock.name.split("_", 2)
    try:
        if host != platform.node():
            return time.time() - lock.stat().st_mtime < SILENCE_S
        process = psutil.Process(int(pid))
        return (
            abs(_age_mark(process) - int(started)) <= 20
            and process.status() != psutil.STATUS_ZOMBIE
        )
    except psutil.NoSuchProcess, FileNotFoundError:
        return False


@contextmanager
def exclusive(locks: Path) -> Iterator[None]:
    """Each announces itself in `locks` and then looks for others, so two never both go on."""
    locks.mkdir(parents=True, exist_ok=True)
    mine = locks / f"{os.getpid()}_{_age_mark(psutil.Process())}_{platform.node()}"
    mine.touch()
    done = threading.Event()

    def beat() -> None:
        while not done.wait(HEARTBEAT_S):
            with suppress(OSError):
                os.utime(mine)

    try:
        for other in set(locks.glob("[0-9]*_[0-9]*_*")) - {mine}:
            if _lives(other):
                pid, _, host = other.name.split("_", 2)
                raise InUse(f"Another run is using this folder: process {pid} on {host}.")
            other.unlink(missing_ok=True)
        threading.Thread(target=beat, daemon=True).start()
        yield
    finally:
        done.set()
        mine.unlink(missing_ok=True)
