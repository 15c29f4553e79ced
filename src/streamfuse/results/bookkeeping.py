"""Provenance, job timings, and clearing away what a finished experiment has outgrown."""

import json
import platform
import re
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from streamfuse.arrays import Json
from streamfuse.storage.files import PARTIAL, remove
from streamfuse.storage.logs import TIMING_MARK

Jobs = Sequence[Sequence[str]]  # rule, label and key


def provenance(experiment: Json, check: Json, jobs: Jobs) -> Json:
    required = (line for line in metadata.requires("streamfuse") or [] if "extra" not in line)
    packages = ["streamfuse", *(re.split(r"[<>=]", line)[0] for line in required)]
    return {
        "configuration": experiment,
        "seed": experiment["seed"],
        "versions": {"python": platform.python_version()}
        | {p: metadata.version(p) for p in packages},
        "fingerprints": check["digests"]
        | {f"noise {name}": n["digest"] for name, n in check["noises"].items()},
        "jobs": [f"{rule}/{label}.{key}" for rule, label, key in jobs],
    }


def timing_rows(folder: Path, jobs: Jobs) -> Iterator[Sequence[Any]]:
    yield "stage", "job", "cpu_s", "wall_s", "peak_mb"
    for rule, label, key in jobs:
        log = folder / "logs" / rule / f"{label}.{key}.log"
        for line in log.read_text(errors="replace").splitlines() if log.exists() else []:
            if line.startswith(TIMING_MARK):
                yield rule, label, *json.loads(line.removeprefix(TIMING_MARK)).values()


def remove_superseded(folder: Path, jobs: Jobs) -> None:
    """Earlier versions of current jobs go. Those of dropped methods and conditions stay, in
    case they come back.
    """
    current = {(rule, f"{label}.{key}") for rule, label, key in jobs}
    labels = {(rule, label) for rule, label, _ in jobs}
    for pattern in ("cache/*/*.*", "cache/orders/*/*.*", "cache/seals/*/*.*", "logs/*/*.*"):
        for path in folder.glob(pattern):
            rule = path.parent.name
            is_outdated = (rule, path.stem.rpartition(".")[0]) in labels and (
                rule,
                path.stem,
            ) not in current
            if is_outdated or path.suffix == PARTIAL:
                remove(path)
