"""A record of each cached file's content, by which damage to the file is noticed."""

import hashlib
from pathlib import Path

from xxhash import xxh3_64

from streamfuse.storage.files import file_state, read_json, write_json


def _seal_of(path: Path) -> Path:
    return path.parents[1] / "seals" / path.parent.name / f"{path.stem}.json"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()


def seal(path: Path) -> None:
    write_json(_seal_of(path), [_digest(path), file_state(path.stat())])


def is_intact(path: Path) -> bool:
    """The file is read only if it has been touched since it was last found whole."""
    try:
        digest, state = read_json(_seal_of(path))
        if state != (now := file_state(path.stat())):
            if _digest(path) != digest:
                return False
            write_json(_seal_of(path), [digest, now])
    except (FileNotFoundError, ValueError, TypeError):
        return False
    return True
