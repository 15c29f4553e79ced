"""Versioned HDF5 files: named arrays and one JSON description."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import h5py

from streamfuse.arrays import Array
from streamfuse.errors import InputError
from streamfuse.storage.values import as_json

FORMAT_VERSION = 2  # a method of format 1 lacks subtracted_by and coupling, which have defaults


@contextmanager
def create(path: Path, description: object) -> Iterator[h5py.File]:
    """The description is saved last, so the block may add to it."""
    # HDF5's locks fail on NFS and Lustre. Each file has one writer, so none is needed.
    with h5py.File(path, "w", locking=False, rdcc_nbytes=0) as file:
        file.attrs["format_version"] = FORMAT_VERSION
        yield file
        file["description"] = as_json(description, sort_keys=True)


def open_checked(path: Path | str) -> tuple[h5py.File, Any]:
    """The file, and its description as plain values."""
    try:
        file = h5py.File(path, "r", locking=False, rdcc_nbytes=0)
        version, description = file.attrs["format_version"], file.get("description")
    except (OSError, KeyError) as error:
        raise InputError(f"{path} is damaged or is not a streamfuse file: {error}") from error
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, from a newer release of streamfuse; "
            f"this release reads up to format {FORMAT_VERSION}. Upgrade streamfuse."
        )
    return file, json.loads(description[()])


def save_arrays(path: Path, description: object, arrays: Mapping[str, Array]) -> None:
    with create(path, description) as file:
        group = file.create_group("arrays")
        for name, array in arrays.items():
            group[quote(name, safe=":")] = array


def load_arrays(path: Path | str) -> tuple[Any, dict[str, Array]]:
    file, description = open_checked(path)
    with file:
        return description, {unquote(name): data[()] for name, data in file["arrays"].items()}


def part(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays named PREFIX:NAME, by NAME."""
    start = f"{prefix}:"
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def read_description(path: Path | str) -> Any:
    file, description = open_checked(path)
    file.close()
    return description
