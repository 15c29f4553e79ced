"""Provenance and timings, from the records of the jobs that an experiment's scores rest on."""

import os
import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from importlib import metadata
from pathlib import Path
from typing import Any

from streamfuse.results.scores import Scores
from streamfuse.storage.records import Record, read_record
from streamfuse.storage.values import plain

# A cached file's path ends in SEED/STAGE/JOB, or SEED/READING/STAGE/JOB.
JOB_PATH = re.compile(r"seed-(?P<seed>[^/]+)/((?P<reading>[^/]+)/)?(?P<stage>[^/]+)/(?P<job>[^/]+)")


def jobs_behind(scores_file: Path) -> dict[str, Record]:
    """By their outputs' paths within the cache, without the suffix."""
    found: dict[str, Record | None] = {}
    waiting = [str(scores_file)]
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = record = read_record(path)
            inputs = record.inputs if record else []
            waiting += (os.path.normpath(f"{os.path.dirname(path)}/{name}") for name in inputs)
    return {
        os.path.splitext(os.path.relpath(path, scores_file.parent))[0]: record
        for path, record in sorted(found.items())
        if record
    }


def provenance(scores: Scores, jobs: dict[str, Record]) -> dict[str, Any]:
    required = (line for line in metadata.requires("streamfuse") or [] if "extra" not in line)
    packages = ["streamfuse", *(re.split(r"[<>=]", line)[0] for line in required)]
    experiment, corpus = scores.experiment, scores.corpora[0]
    return {
        "configuration": plain(experiment) | {"sample_rate": corpus.rate},
        "seed": experiment.seeds[0] if len(experiment.seeds) == 1 else experiment.seeds,
        "versions": {"python": platform.python_version()}
        | {package: metadata.version(package) for package in packages},
        "fingerprints": {split: about.digest for split, about in corpus.sets.items()}
        | {f"noise {name}": noise.digest for name, noise in corpus.noises.items()}
        | {path: digest for job in jobs.values() for path, digest in job.own_files.items()},
        "jobs": [f"{name}.{record.digest}" for name, record in jobs.items()],
    }


def timing_rows(jobs: dict[str, Record]) -> Iterator[Sequence[Any]]:
    yield "stage", "job", "cpu_s", "wall_s", "peak_mb", "seed", "reading"
    for name, record in jobs.items():
        if record.timing and (at := JOB_PATH.fullmatch(name)):
            yield at["stage"], at["job"], *astuple(record.timing), at["seed"], at["reading"]
