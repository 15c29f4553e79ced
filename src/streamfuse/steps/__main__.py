"""A worker. It reads [order, threads, log] from each line, and answers with an exit status.

It loads each step's libraries and kernels once, and forks for each job, so that nothing that one
job does can reach another.
"""

import os

# Before NumPy loads: sums must not depend on the number of cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import importlib
import json
import multiprocessing
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path

from streamfuse.arrays import Json
from streamfuse.compute.collection import lasting_objects
from streamfuse.errors import InputError
from streamfuse.sources import code_digest, imported_packages
from streamfuse.steps.context import Context
from streamfuse.storage.files import read_json
from streamfuse.storage.logs import ERROR_MARK, TIMING_MARK


def _warm_up(module: str) -> None:
    if "jax" in imported_packages(module):  # its threads would not survive a fork
        return
    with lasting_objects(), suppress(Exception):  # the job meets the same error, and has a log
        code_digest(module)
        importlib.import_module(module)
        if jit := sys.modules.get("streamfuse.compute.jit"):
            jit.load_compiled()


def _timing(warming_s: float, started: float) -> Json:
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return {
        "cpu_s": round(warming_s + sum(each.ru_utime + each.ru_stime for each in usage), 3),
        "wall_s": round(time.perf_counter() - started, 2),
        "peak_mb": max(each.ru_maxrss for each in usage)
        >> (20 if sys.platform == "darwin" else 10),
    }


def _job(order: Json, threads: int, log: str, warming_s: float, started: float) -> None:
    with open(log, "wb") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        if not getattr(sys.modules.get(order["module"]), "SHOWS_PROGRESS", False):
            os.dup2(file.fileno(), sys.stderr.fileno())
    try:
        step = importlib.import_module(order["module"])
        if code_digest(order["module"]) != order["code"]:
            raise InputError(
                "streamfuse's code changed during the run. Run the same command again."
            )
        step.run(Context(Path(order["output"]), order["key"], threads), **order["arguments"])
    except (InputError, OSError) as error:
        print(f"{ERROR_MARK}{error}")
        sys.exit(1)
    print(TIMING_MARK + json.dumps(_timing(warming_s, started)))


def serve() -> None:
    charged_s = 0.0  # of this process's time: each job's timing includes the loading for it
    for line in sys.stdin:
        started, (order_path, threads, log) = time.perf_counter(), json.loads(line)
        order = read_json(order_path)
        _warm_up(order["module"])
        warming_s = time.process_time() - charged_s
        charged_s += warming_s
        arguments = order, threads, log, warming_s, started
        job = multiprocessing.get_context("fork").Process(target=_job, args=arguments)
        job.start()
        job.join()
        print(job.exitcode, flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        serve()
