"""A record of each cached file's content, by which damage to the file is noticed."""

import hashlib
from pathlib import Path

from xxhash import xxh3_64

from streamfuse.storage.files import read_json, write_json


def _seal_of(path: Path) -> Path:
    return path.parents[1] / "seals" / path.parent.name / f"{path.stem}.json"


def _state(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()


def seal(path: Path) -> None:
    write_json(_seal_of(path), [_digest(path), _state(path)])


def is_intact(path: Path) -> bool:
    """The file is read only if it has been touched since it was last found whole."""
    try:
        digest, state = read_json(_seal_of(path))
        if state != (now := _state(path)):
            if _digest(path) != digest:
                return False
            write_json(_seal_of(path), [digest, now])
    except (FileNotFoundError, ValueError, TypeError):
        return False
    return True
