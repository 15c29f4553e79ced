"""A worker. It reads a request from each line, and answers with the job's exit status.

It loads each step's libraries and kernels once, and forks for each job, so that nothing that one
job does can reach another. Given a request as its argument, it does that job alone.
"""

import os

# Before NumPy loads: sums must not depend on the number of cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
os.environ.update(MKL_NUM_THREADS="1", NUMEXPR_NUM_THREADS="1")

import importlib
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from streamfuse import plugins
from streamfuse.arrays import Json
from streamfuse.compute.collection import lasting_objects
from streamfuse.errors import InputError, in_plain_words
from streamfuse.sources import code_digest, imported_packages, is_unchanged
from streamfuse.steps.context import Context
from streamfuse.storage.files import read_json
from streamfuse.storage.logs import ERROR_MARK, TIMING_MARK
from streamfuse.storage.seals import seal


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
        if order["is_cached"]:
            seal(Path(order["output"]))
    except (InputError, OSError) as error:
        print(f"{ERROR_MARK}{in_plain_words(error)}")
        sys.exit(1)


def _run_here(request: bytes, warming_s: float, started: float) -> None:
    order_path, threads, log, _ = json.loads(request)
    _carry_out(read_json(order_path), threads, log)
    print(TIMING_MARK + json.dumps(_timing(warming_s, started)), flush=True)


def serve(requests_fd: int, replies_fd: int) -> None:
    """A job holds the replies open too, so that they end only when it has."""
    charged_s = 0.0  # of this process's time: each job's timing includes the loading for it
    with open(requests_fd, "rb") as requests:
        for request in requests:
            started, (order_path, *_, temporary) = time.perf_counter(), json.loads(request)
            os.environ["TMPDIR"], tempfile.tempdir = temporary, None
            _warm_up(module := read_json(order_path)["module"])
            warming_s = time.process_time() - charged_s
            charged_s += warming_s
            sys.stdout.flush()
            if getattr(sys.modules.get(module), "MAY_USE_NETWORK", False):
                # macOS's network libraries crash in a forked child, so Python starts afresh.
                status = subprocess.call(
                    [sys.executable, *sys.orig_argv[1:], request], pass_fds=[replies_fd]
                )
            elif job := os.fork():
                status = os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])
            else:
                _run_here(request, warming_s, started)
                if plugins.any_loaded():
                    return
                os._exit(0)  # an orderly end costs 40 ms, and only a user's code may need it
            os.write(replies_fd, b"%d\n" % status)


def main() -> None:
    if requests := sys.argv[1:]:
        request = os.fsencode(requests[0])
        importlib.import_module(read_json(json.loads(request)[0])["module"])
        _run_here(request, 0, time.perf_counter())
        return
    # Requests and replies leave the standard streams, which a library or a job might use.
    channels = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(*channels)


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
