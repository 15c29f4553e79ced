"""Measurements that are slow to repeat. Losing them costs only time."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from streamfuse.storage.files import write_text

SCRATCH = Path(".snakemake/streamfuse")  # a dry run may write here, but not among the results
SETTLED_NS = 2 * 10**9


def has_settled(status: os.stat_result) -> bool:
    """A fresher file could change again within one tick of a coarse clock, and look the same."""
    return time.time_ns() - status.st_ctime_ns > SETTLED_NS


class Memory:
    """A value for each name, which holds for as long as its subject is in the same state."""

    def __init__(self, title: str, folder: Path = SCRATCH) -> None:
        self._path, self._has_changed = folder / f"{title}.json", False
        self._entries: dict[str, list[Any]] = {}
        with suppress(OSError, ValueError, TypeError):
            self._entries = dict(json.loads(self._path.read_bytes()))

    def recall(self, name: str, state: str) -> Any:
        known_state, value = self._entries.get(name, (None, None))
        return value if known_state == state else None

    def keep(self, name: str, state: str, value: object) -> None:
        self._entries[name], self._has_changed = [state, value], True

    def save(self) -> None:
        if self._has_changed:
            with suppress(OSError):
                write_text(self._path, json.dumps(self._entries))
            self._has_changed = False
