"""Where a corpus or a noise is downloaded from, and whether the copy here is whole."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from streamfuse.storage.values import plain, read_value

RECEIPT_FILE, NOISE_FILE = "source.json", "noise.wav"


@dataclass(frozen=True)
class Origin:
    url: str
    checksum: str | None = None
    recordings: int | None = None


@dataclass(frozen=True)
class Download:
    name: str
    origins: list[Origin]  # tried in turn
    is_noise: bool

    @property
    def folder_name(self) -> str:
        """Must not change between releases, or users would download everything again."""
        origins = json.dumps(plain(self.origins), sort_keys=True)
        return f"{self.name}-{hashlib.sha256(origins.encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class Receipt:
    url: str
    bytes: int | None = None  # of all its audio


def audio_bytes(folder: Path) -> int:
    files = (f"{parent}/{name}" for parent, _, names in os.walk(folder) for name in names)
    return sum(os.path.getsize(file) for file in files if file.endswith(".wav"))


def is_whole(folder: Path) -> bool:
    with suppress(OSError, ValueError):
        return read_value(folder / RECEIPT_FILE, Receipt).bytes in (None, audio_bytes(folder))
    return False
