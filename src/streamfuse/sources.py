"""Which code a module runs: the basis of every re-run and of the kernel cache."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
# Parsing would cost every job 50 ms. A test checks this pattern against real imports.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


def _file(module: str) -> Path:
    return PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _source(module: str) -> bytes:
    return _file(module).read_bytes()


@cache
def _imports(module: str) -> set[str]:
    found = set()
    for parent, names, plain in IMPORT.findall(_source(module).decode()):
        found |= {parent or plain, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))}
    return found


@cache
def own_modules(module: str) -> list[str]:
    """The module and all of ours that it imports, however indirectly or late."""
    seen, waiting = set(), {module}
    while waiting:
        seen.add(current := waiting.pop())
        ours = {name for name in _imports(current) if name.startswith("streamfuse.")}
        waiting |= {name for name in ours - seen if _file(name).is_file()}
    return sorted(seen)


def imported_packages(module: str) -> set[str]:
    return {name.split(".")[0] for ours in own_modules(module) for name in _imports(ours)}


@cache
def code_digest(module: str) -> str:
    modules = own_modules(module)
    folders = {_file(name).parent for name in modules}
    templates = sorted(path for folder in folders for path in folder.glob("templates/*.html"))
    contents = [*map(_source, modules), *map(Path.read_bytes, templates)]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def is_unchanged(module: str) -> bool:
    """Whether the files are still as this process first read them."""
    return all(_file(name).read_bytes() == _source(name) for name in own_modules(module))
