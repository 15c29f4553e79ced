"""The record that is kept of each output: what it holds, and what it was made from.

By it we know a file to be ours, whole and up to date, whatever its times say.
"""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from streamfuse.errors import InputError
from streamfuse.storage.digests import content_digest
from streamfuse.storage.files import write_text
from streamfuse.storage.values import as_json, read_value

RECORDS = ".streamfuse"  # a folder beside the outputs
CACHED = re.compile(r"(^|/)results/([^/]+/cache|([^/]+/)?\.streamfuse)/")
LARGE_BYTES, TOUCHED_WITHIN_NS = 1 << 22, 2 * 10**9


@dataclass(frozen=True)
class Timing:
    cpu_s: float
    wall_s: float
    peak_mb: int


@dataclass(frozen=True)
class Record:
    digest: str  # of the file as it was written
    key: str = ""  # of the job's settings, code and inputs
    parts: list[str] = field(default_factory=list)  # modules that the job used by name
    own_files: dict[str, str] = field(default_factory=dict)  # digests of a user's code and data
    inputs: list[str] = field(default_factory=list)  # relative to the output's folder
    timing: Timing | None = None
    replaces: str = ""  # the digest of our file before it, which a failed job leaves in place
    identity: tuple[int, int, int] = (0, 0, 0)  # the size, inode and time of writing


def record_path(path: Path | str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, RECORDS, f"{name}.json")


def read_record(path: Path | str) -> Record | None:
    with suppress(OSError, ValueError):
        return read_value(record_path(path), Record)
    return None


def write_record(path: Path, record: Record) -> None:
    write_text(Path(record_path(path)), as_json(record))


def is_published(path: Path | str) -> bool:
    """Whether users may edit or replace it. What is in a cache is ours alone."""
    return not CACHED.search(os.fspath(path))


def is_as_written(path: Path | str, record: Record) -> bool:
    # Snakemake touches each output after its job, which is no reason to read gigabytes again.
    status, (size, inode, written_ns) = os.stat(path), record.identity
    is_only_touched = abs(status.st_ctime_ns - written_ns) < TOUCHED_WITHIN_NS
    if (status.st_size, status.st_ino) == (size, inode) and size > LARGE_BYTES and is_only_touched:
        return True
    return content_digest(path) == record.digest


def is_ours(path: Path | str) -> bool:
    record = read_record(path)
    return record is not None and content_digest(path) in (record.digest, record.replaces)


def of_others(paths: Iterable[str]) -> list[str]:
    held = (x for x in paths if is_published(x) and os.path.exists(x) and os.path.getsize(x))
    return [path for path in held if not is_ours(path)]


def refuse_to_replace_others(paths: Iterable[str]) -> None:
    if others := of_others(paths):
        raise InputError(
            f"In the way: {', '.join(others)}. streamfuse replaces only files that it wrote and "
            "that nobody has edited since. Move what is in the way, and run the same command again."
        )


def put_in_place(draft: Path, path: Path, record: Record) -> None:
    """The record goes first, so that whenever we are stopped, it knows the file that is there."""
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    status, replaces = draft.stat(), content_digest(path) if is_published(path) else ""
    record = replace(record, digest=content_digest(draft), replaces=replaces)
    write_record(path, replace(record, identity=(status.st_size, status.st_ino, time.time_ns())))
    draft.replace(path)


def remove_ours(folder: Path, but: list[str]) -> None:
    for path in folder.glob("*"):
        if path.name not in but and is_ours(path):
            path.unlink()
            os.unlink(record_path(path))
