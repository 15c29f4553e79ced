"""Timing streamfuse: as the whole command, as its jobs, and inside a process that is warm."""

import contextlib
import importlib
import io
import json
import shutil
import sys
import time
from pathlib import Path

import pandas as pd
from measuring import run

from streamfuse.steps.context import Context


class Run:
    """One cold `streamfuse run` on a table."""

    def __init__(self, folder, task, table, cores, definitions=None, **experiment):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        settings = {"study": task.study, "corpus": {"format": "table", "path": str(table)}}
        settings |= {"states": task.states, "grammar": task.grammar} | experiment
        (folder / "config.yaml").write_text(
            json.dumps({"run": ["x"], "methods": definitions, "experiments": {"x": settings}})
        )
        self.folder, self.command = (
            folder,
            [sys.executable, "-m", "streamfuse", "run", f"--cores={cores}"],
        )
        self.cost = self.again()
        self.results = folder / "results/x"
        self.jobs = pd.read_csv(self.results / "timings.csv")

    def again(self):
        return run(self.folder, *self.command)

    def as_jobs(self, *jobs):
        """CPU seconds of jobs named `rule/label`, each with the start of its own Python."""
        return self.jobs[(self.jobs.stage + "/" + self.jobs.job).isin(jobs)].cpu_s.sum()

    def warm(self, *jobs, repeats=2):
        """The least CPU seconds of the same steps, from files to files, in this process."""
        orders = [
            json.loads(next(self.results.glob(f"cache/orders/{job}.*")).read_text()) for job in jobs
        ]
        steps = [importlib.import_module(f"streamfuse.steps.{order['step']}") for order in orders]
        times = []
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(io.StringIO()):
            for _ in range(repeats):
                started = time.process_time()
                for step, order in zip(steps, orders, strict=True):
                    step.run(Context(Path("scratch"), "", 1), **order["arguments"])
                times.append(time.process_time() - started)
                Path("scratch").unlink()
        return min(times)

    def discard_cache(self):
        shutil.rmtree(self.results / "cache")
