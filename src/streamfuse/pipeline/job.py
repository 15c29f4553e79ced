"""One job: a step with its files and settings. Its command line says all of it."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from streamfuse.sources import code_digest
from streamfuse.storage.digests import content_digest, digest_of
from streamfuse.storage.records import Record

LONGEST_ARGUMENT = 100_000  # Linux takes 128 kB
Files = dict[str, list[str]]  # by the name that the rule gives them


def _by_name(pairs: list[str]) -> Files:
    files: Files = {}
    for name, _, path in (pair.partition("=") for pair in pairs):
        files.setdefault(name, []).append(path)
    return files


def paths_in(files: Files) -> list[str]:
    return [path for paths in files.values() for path in paths]


@dataclass(frozen=True)
class Job:
    step: str
    inputs: Files
    outputs: Files
    settings: str  # a JSON object

    @property
    def module(self) -> str:
        return f"streamfuse.steps.{self.step}"

    def arguments(self) -> list[str]:
        inputs, outputs = (
            [f"{name}={path}" for name, paths in files.items() for path in paths]
            for files in (self.inputs, self.outputs)
        )
        starts = range(0, len(self.settings), LONGEST_ARGUMENT)
        settings = [f"--settings={self.settings[i : i + LONGEST_ARGUMENT]}" for i in starts]
        return [self.step, "--input", *inputs, "--output", *outputs, *settings]

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> tuple[Job, int]:
        """The job, and how many threads it may use."""
        parser = argparse.ArgumentParser(description="Run one job of the workflow.")
        parser.add_argument("step")
        parser.add_argument("--input", nargs="*", metavar="NAME=PATH", default=[])
        parser.add_argument("--output", nargs="+", metavar="NAME=PATH", required=True)
        parser.add_argument("--settings", action="append", metavar="JSON", required=True)
        parser.add_argument("--threads", type=int, default=1)
        given = parser.parse_args(arguments)
        inputs, outputs = _by_name(given.input), _by_name(given.output)
        return cls(given.step, inputs, outputs, "".join(given.settings)), given.threads

    def key(
        self,
        parts: Sequence[str],
        own_files: Mapping[str, str],
        record_of: Callable[[str], Record | None],
    ) -> str:
        """A digest of all that decides the job's result. No time or path is part of it."""
        inputs = {
            name: [r.digest if (r := record_of(path)) else content_digest(path) for path in paths]
            for name, paths in self.inputs.items()
            if paths
        }
        return digest_of([self.settings, code_digest(self.module, *parts), inputs, own_files])
