"""Timing streamfuse as users run it: the whole command, and each job as it reports itself."""

import json
import shutil
import sys

import pandas as pd
from measuring import run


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
        self.folder, self.cores = folder, cores
        self.cost = self.again()
        self.jobs = pd.read_csv(folder / "results/x/timings.csv")
        self.accuracy = pd.read_csv(folder / "results/x/accuracy.csv").accuracy

    def again(self):
        return run(self.folder, sys.executable, "-m", "streamfuse", "run", f"--cores={self.cores}")

    def cpu_s(self, *jobs):
        """Of jobs named `rule/label`, with whatever their worker had to load for them."""
        return self.jobs.set_index(self.jobs.stage + "/" + self.jobs.job).cpu_s[list(jobs)].sum()
