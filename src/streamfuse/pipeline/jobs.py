"""Jobs named by a key over their settings, code and inputs, so that a stale file has no name."""

import sys
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from typing import Any

from streamfuse.arrays import Json
from streamfuse.corpus.fingerprint import digest_of
from streamfuse.sources import code_digest, imported_packages

# A rule runs the step module of its own name, and writes HDF5, unless it is listed here.
STEPS = {"test_features": "features", "mix_dev": "mix"}
JSON_RULES = ("check", "tune_floor", "decode", "recognise", "sensitivity")
NUMERIC_LIBRARIES = {
    "av",
    "desphere",
    "espeakng_loader",
    "jax",
    "numba",
    "numpy",
    "optax",
    "scipy",
    "soundfile",
    "soxr",
}


def cached(experiment: str, rule: str, name: str) -> str:
    return f"results/{experiment}/cache/{rule}/{name}.{'json' if rule in JSON_RULES else 'h5'}"


def logged(experiment: str, rule: str, name: str) -> str:
    return f"results/{experiment}/logs/{rule}/{name}.log"


@cache
def _code(step: str) -> Json:
    module = f"streamfuse.steps.{step}"
    libraries = NUMERIC_LIBRARIES & imported_packages(module)
    versions = {name: metadata.version(name) for name in libraries}
    return {"digest": code_digest(module), "python": sys.version_info[:2], "libraries": versions}


def _paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_paths(item) for item in value]
    return value.output if isinstance(value, Job) else value


def _jobs(value: Any) -> list["Job"]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [job for item in items for job in _jobs(item)]
    return [value] if isinstance(value, Job) else []


@dataclass(eq=False)
class Job:
    """`arguments` go to the step's `run`; a Job among them is an input, passed as its path."""

    experiment: str
    rule: str
    label: str
    arguments: Json
    hours: float = 0  # of audio that it handles, for a cluster's resources
    after: list["Job"] = field(default_factory=list)  # must come first, but changes nothing
    output: str = ""

    def __post_init__(self) -> None:
        self.step = STEPS.get(self.rule, self.rule)
        self.inputs = _jobs(self.arguments)
        self.plain_arguments = _paths(self.arguments)
        # A job with a fixed output shows its key only through this list.
        upstream = sorted(job.key for job in self.inputs)
        self.key: str = digest_of([self.step, _code(self.step), self.plain_arguments, upstream])
        self.name = f"{self.label}.{self.key}"
        self.is_published = bool(self.output)
        self.output = self.output or cached(self.experiment, self.rule, self.name)
        self.order_path = f"results/{self.experiment}/cache/orders/{self.rule}/{self.name}.json"

    def order(self) -> Json:
        """What the job's process reads."""
        return {
            "module": f"streamfuse.steps.{self.step}",
            "code": _code(self.step)["digest"],
            "key": self.key,
            "output": self.output,
            "is_cached": not self.is_published,
            "arguments": self.plain_arguments,
        }
