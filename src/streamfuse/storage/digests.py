"""Short digests of values and of files' contents."""

import hashlib
import os
from functools import cache
from pathlib import Path

from xxhash import xxh3_64, xxh3_64_hexdigest

from streamfuse.storage.files import file_state
from streamfuse.storage.memory import Memory, has_settled
from streamfuse.storage.values import as_json

MISSING = "missing"


def digest_of(value: object) -> str:
    return xxh3_64_hexdigest(as_json(value, sort_keys=True).encode())


@cache
def digest_memory() -> Memory:
    return Memory("digests")


def content_digest(path: Path | str) -> str:
    """Of a file, or of all the files in a folder. Each is read again only if it was touched."""
    name = os.fspath(path)
    if os.path.isdir(name):
        found = Path(name).rglob("*", recurse_symlinks=True)
        files = (file for file in found if "__pycache__" not in file.parts)
        return digest_of(
            {str(file.relative_to(name)): content_digest(file) for file in files if file.is_file()}
        )
    if not os.path.isfile(name):
        return MISSING
    state = file_state(status := os.stat(name))
    if not (digest := digest_memory().recall(name, state)):
        with open(name, "rb") as file:
            digest = hashlib.file_digest(file, xxh3_64).hexdigest()
        if has_settled(status):
            digest_memory().keep(name, state, digest)
    return str(digest)
