"""Carry out one job's order: python -m streamfuse.steps ORDER THREADS"""

import os

# Before NumPy loads: sums must not depend on the number of cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import gc
import importlib
import json
import resource
import sys
import time
from pathlib import Path

from streamfuse.errors import InputError
from streamfuse.sources import code_digest
from streamfuse.steps.context import ERROR_MARK, TIMING_MARK, Context
from streamfuse.storage.files import read_json


def main(order_path: str, threads: str) -> None:
    started, order = time.perf_counter(), read_json(order_path)
    module = f"streamfuse.steps.{order['step']}"
    gc.disable()  # imports make many objects and no garbage
    step = importlib.import_module(module)
    gc.freeze()
    gc.enable()
    if code_digest(module) != order["code"]:
        raise InputError("streamfuse's code changed during the run. Run the same command again.")
    step.run(Context(Path(order["output"]), order["key"], int(threads)), **order["arguments"])
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    timing = {
        "cpu_s": round(sum(each.ru_utime + each.ru_stime for each in usage), 2),
        "wall_s": round(time.perf_counter() - started, 2),
        "peak_mb": max(each.ru_maxrss for each in usage)
        >> (20 if sys.platform == "darwin" else 10),
    }
    print(TIMING_MARK + json.dumps(timing))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (InputError, OSError) as error:
        print(f"{ERROR_MARK}{error}")
        sys.exit(1)
    gc.freeze()  # spares the interpreter a last collection
