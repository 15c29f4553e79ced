"""CPU and wall time of commands."""

import os
import subprocess
import time
from typing import NamedTuple


class Cost(NamedTuple):
    cpu_s: float = 0
    wall_s: float = 0

    def __add__(self, other):
        return Cost(self.cpu_s + other.cpu_s, self.wall_s + other.wall_s)


def run(folder, *command):
    """The cost of a command and its children. Its output goes to folder/log."""
    with (folder / "log").open("a") as log:
        started = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command[0]} failed; see {folder / 'log'}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started)
