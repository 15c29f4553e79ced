"""Typed values as JSON, and back."""

import json
from pathlib import Path
from typing import Any

import msgspec


def plain(value: object) -> Any:
    """As dicts, lists, text and numbers."""
    return msgspec.to_builtins(value)


def typed[Value](value: object, kind: type[Value]) -> Value:
    """The reverse of `plain`. A value of another shape raises ValueError."""
    return msgspec.convert(value, kind)


def as_json(value: object, sort_keys: bool = False) -> str:
    """With `sort_keys`, equal values give equal text."""
    ordered = msgspec.to_builtins(value, order="deterministic" if sort_keys else None)
    # msgspec's own JSON has no infinity, which a beam or the end of a clip may be.
    return json.dumps(ordered, separators=(",", ":"))


def read_value[Value](path: Path | str, kind: type[Value]) -> Value:
    with open(path, "rb") as file:
        return typed(json.load(file), kind)


def write_value(path: Path, value: object) -> None:
    path.write_text(as_json(value))
