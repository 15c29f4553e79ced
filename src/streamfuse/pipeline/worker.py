"""A run's worker, which spares each job the start of Python, its libraries and its kernels.

It loads each step once, and forks for each job, so that nothing that one job does reaches another.
"""

from streamfuse.pipeline import runner  # isort: skip (it must come before NumPy)

import importlib
import marshal
import os
import select
import socket
import sys
import tempfile
import time
from contextlib import suppress

from streamfuse import own_modules, parts, sources
from streamfuse.compute.collection import lasting_objects
from streamfuse.pipeline.client import DONE


def _load(module: str) -> None:
    with lasting_objects(), suppress(Exception):  # the job meets the same error, and has a log
        sources.code_digest(module)
        if "jax" not in sources.imported_packages(module):  # its threads would not survive a fork
            importlib.import_module(module)
        for kind in parts.kinds:
            sources.code_digest(*map(kind.module, kind.survey))
        if jit := sys.modules.get("streamfuse.compute.jit"):
            jit.load_compiled()


def _become_the_job(streams: list[int], folder: str, environment: dict[str, str]) -> None:
    for target, stream in enumerate([os.open(os.devnull, os.O_RDONLY), *streams]):
        os.dup2(stream, target)
    os.chdir(folder)
    os.environ.update({k: v for k, v in environment.items() if not k.endswith("_THREADS")})
    tempfile.tempdir = None


def _reap(options: int) -> None:
    """So that the jobs' CPU time counts as the run's."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def serve(listener: socket.socket) -> None:
    """Until its standard input ends. A job's connection stays open for as long as the job lives."""
    charged_s = 0.0  # of this process's time: each job's timing includes the loading for it
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection = listener.accept()[0]
        streams = socket.recv_fds(connection, 1, 2)[1]
        with connection.makefile("rb") as request:
            arguments, folder, environment = marshal.load(request)
        reply = connection.detach()
        _load(f"streamfuse.steps.{arguments[0]}")
        charged_s += (loading_s := time.process_time() - charged_s)
        sys.stdout.flush()
        if not os.fork():
            listener.close()
            _become_the_job(streams, folder, environment)
            runner.run_plainly(arguments, loading_s)
            sys.stdout.flush()
            os.write(reply, DONE)
            if own_modules.folders:
                return
            os._exit(0)  # an orderly end costs 40 ms, and only a user's code may need it
        for stream in (*streams, reply):
            os.close(stream)
        _reap(os.WNOHANG)
    _reap(0)


if __name__ == "__main__":
    sources.remember_sources()
    with suppress(KeyboardInterrupt):
        serve(socket.socket(fileno=int(sys.argv[1])))
