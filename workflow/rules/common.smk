"""What all rules share. `w` is always a job's wildcards."""

import math
import os
import sys
from functools import cache

from snakemake.iocontainers import Wildcards

from streamfuse.config.loading import WORKFLOW_ROOT
from streamfuse.errors import ending_plainly
from streamfuse.pipeline.commands import shell_command
from streamfuse.pipeline.job import Job
from streamfuse.pipeline.project import Project
from streamfuse.storage.values import as_json

MAX_THREADS = 8

with ending_plainly():
    is_module = not os.path.samefile(workflow.main_snakefile, WORKFLOW_ROOT / "Snakefile")
    project = Project(config, is_module, is_scheduler=workflow.is_main_process)

steps = []  # the rules that run a module of streamfuse/steps
filled = {}  # the pattern and the wildcards of each file that a job has named


wildcard_constraints:
    experiment=r"[^/.]+",
    seed=r"-?\d+",
    split="train|dev|test",
    member=r"\d+",
    condition=r"[^/]+",
    table=r"[^/]+",
    figure=r"(?!claim-)[^/]+",
    **dict.fromkeys("reading method front_end lead noise recipe claim".split(), r"[^/@]+"),


def also(w, **more):
    return Wildcards(fromdict={**w, **more})


def fill(pattern, w, **more):
    """Another job's file. `local` keeps Snakemake from adding a module's prefix a second time."""
    path = str.format_map(pattern, wildcards := {**w, **more})
    filled[path] = str(pattern), wildcards
    return local(path)


@cache
def job_of(step, *wildcards):
    """The step of a job, with the inputs, outputs and params that its rule names."""
    definition, w = getattr(rules, step), also(dict(wildcards))

    def paths(given):
        found = given(w) if callable(given) else given
        found = [found] if isinstance(found, str) else found
        return [str(each if callable(given) else fill(each, w)) for each in found]

    inputs = {k: paths(v) for k, v in definition.input.items() if k not in ("after", "stale")}
    outputs = {k: paths(v) for k, v in definition.output.items()}
    params = {k: v(w) for k, v in definition.params.items() if k != "command"}
    return Job(step, inputs, outputs, as_json(params, sort_keys=True))


def command(step, may_use_network=False):
    """Runs streamfuse/steps/STEP.py."""
    steps.append(step)
    return lambda w, output: shell_command(job_of(step, *sorted(w.items())), may_use_network)


def own_environment(w):
    """Jobs need the environment that read these rules. Only conda's need activating."""
    return sys.prefix if os.path.isdir(os.path.join(sys.prefix, "conda-meta")) else None


def hours(w, split):
    seed = int(w.get("seed") or experiment(w).seeds[0])
    return project.listing(w.experiment, seed).hours[split or w.split]


def scaled(base, per_hour=0, of=None):
    """A resource that grows with the hours of audio in a set, and with each retry."""
    return lambda w, attempt: math.ceil(attempt * (base + (per_hour and per_hour * hours(w, of))))


def threads_for(split=None):
    return lambda w: min(MAX_THREADS, 1 + int(hours(w, split)))
