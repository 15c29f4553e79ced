"""A worker. It reads a request from each line, and answers with the job's exit status.

It loads each step's libraries and kernels once, and forks for each job, so that nothing that one
job does can reach another.
"""

import os

# Before NumPy loads: sums must not depend on the number of cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
os.environ.update(MKL_NUM_THREADS="1", NUMEXPR_NUM_THREADS="1")

import importlib
import json
import resource
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from streamfuse import plugins
from streamfuse.arrays import Json
from streamfuse.compute.collection import lasting_objects
from streamfuse.errors import InputError
from streamfuse.sources import code_digest, imported_packages, is_unchanged
from streamfuse.steps.context import Context
from streamfuse.storage.files import read_json
from streamfuse.storage.logs import ERROR_MARK, TIMING_MARK


def _warm_up(module: str) -> None:
    with lasting_objects(), suppress(Exception):  # the job meets the same error, and has a log
        if "jax" not in imported_packages(module):  # its threads would not survive a fork
            importlib.import_module(module)
        if jit := sys.modules.get("streamfuse.compute.jit"):
            jit.load_compiled()


def _timing(warming_s: float, started: float) -> Json:
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return {
        "cpu_s": round(warming_s + sum(each.ru_utime + each.ru_stime for each in usage), 2),
        "wall_s": round(time.perf_counter() - started, 2),
        "peak_mb": max(each.ru_maxrss for each in usage)
        >> (20 if sys.platform == "darwin" else 10),
    }


def _carry_out(order: Json, threads: int, log: str) -> None:
    module = order["module"]
    with open(log, "wb") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        if not getattr(sys.modules.get(module), "SHOWS_PROGRESS", False):
            os.dup2(file.fileno(), sys.stderr.fileno())
    try:
        step = importlib.import_module(module)
        if code_digest(module) != order["code"] or not is_unchanged(module):
            raise InputError(
                "streamfuse's code changed during the run. Run the same command again."
            )
        step.run(Context(Path(order["output"]), order["key"], threads), **order["arguments"])
    except (InputError, OSError) as error:
        print(f"{ERROR_MARK}{error}")
        sys.exit(1)


def serve(requests_fd: int, replies_fd: int) -> None:
    """A job holds the replies open too, so that they end only when it has."""
    charged_s = 0.0  # of this process's time: each job's timing includes the loading for it
    with open(requests_fd, "rb") as requests:
        for line in requests:
            started, (order_path, threads, log, temporary) = time.perf_counter(), json.loads(line)
            os.environ["TMPDIR"], tempfile.tempdir = temporary, None
            order = read_json(order_path)
            _warm_up(order["module"])
            warming_s = time.process_time() - charged_s
            charged_s += warming_s
            sys.stdout.flush()
            if not (job := os.fork()):
                _carry_out(order, threads, log)
                print(TIMING_MARK + json.dumps(_timing(warming_s, started)), flush=True)
                if plugins.any_loaded():
                    return
                os._exit(0)  # an orderly end costs 40 ms, and only a user's code may need it
            os.write(replies_fd, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(job, 0)[1]))


if __name__ == "__main__":
    # Requests and replies leave the standard streams, which a library or a job might use.
    channels = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        serve(*channels)
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
