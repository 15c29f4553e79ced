"""Digests of files' content, remembered while a file's size, times and inode stay the same."""

import contextlib
import hashlib
import json
import os
import stat
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from streamfuse.corpus.manifest import Utterance
from streamfuse.storage.files import read_json, write_text

MEMORY = Path("results/.digests.json")
SETTLED_NS = 2 * 10**9  # a file this fresh could change again within one tick of a coarse clock


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Fingerprints:
    def __init__(self) -> None:
        self._known: dict[str, list[str]] = {}
        self._changed = False
        with contextlib.suppress(OSError, ValueError):
            self._known = read_json(MEMORY)

    def file(self, path: str) -> str:
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                return "not a file"
            state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
            if (known := self._known.get(path)) and known[0] == state:
                return known[1]
            with open(path, "rb", buffering=0) as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        except OSError as error:
            return f"unreadable: {error.strerror}"
        if time.time_ns() - status.st_ctime_ns > SETTLED_NS:
            self._known[path], self._changed = [state, digest], True
        return digest

    def utterances(self, utterances: Sequence[Utterance]) -> str:
        sources = dict.fromkeys(clip.source for each in utterances for clip in each.clips)
        return digest_of([utterances, [*map(self.file, sources)]])

    def save(self) -> None:
        if self._changed:
            write_text(MEMORY, json.dumps(self._known))
            self._changed = False
