"""Which of our code a module runs: the basis of every re-run and of the kernel cache."""

import ast
import re
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

from streamfuse.storage.digests import digest_of
from streamfuse.storage.memory import Memory

PACKAGE = Path(__file__).parent
# Parsing would cost every job 50 ms. A test checks this pattern against real imports.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
NUMERIC_LIBRARIES = set(
    "av desphere espeakng_loader jax numba numpy optax scipy soundfile soxr".split()
)


@cache
def _files() -> dict[str, Path]:
    return {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in PACKAGE.rglob("*.py")
    }


@cache
def _source(module: str) -> bytes:
    return _files()[module].read_bytes()


def remember_sources() -> None:
    """Call it before importing, so that digests are of the code that runs."""
    for module in _files():
        _source(module)


@cache
def _imports(module: str) -> set[str]:
    found = set()
    for parent, names, plain in IMPORT.findall(_source(module).decode()):
        found |= {parent or plain, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))}
    return found


@cache
def own_modules(*modules: str) -> list[str]:
    """These and all of ours that they import, however indirectly or late."""
    seen, waiting = set(), _files().keys() & modules
    while waiting:
        seen.add(current := waiting.pop())
        waiting |= (_files().keys() & _imports(current)) - seen
    return sorted(seen)


def imported_packages(*modules: str) -> set[str]:
    return {name.split(".")[0] for ours in own_modules(*modules) for name in _imports(ours)}


@cache
def text_digest(module: str) -> str:
    """Quick and cautious: it changes with comments too, and with any part of a kind in use."""
    kinds = [name for name in own_modules(module) if b"= Parts" in _source(name)]
    parts = (name for name in _files() if name.rpartition(".")[0] in kinds)
    return xxh3_64_hexdigest(b"\0".join(map(_source, own_modules(module, *parts))))


def _syntax_digest(source: bytes) -> str:
    """Blind to comments, docstrings and layout."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        has_body = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if has_body and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return digest_of(ast.dump(tree))


@cache
def _syntax_memory() -> Memory:
    return Memory("code", user_cache_path("streamfuse"))


@cache
def _meaning(module: str) -> str:
    text, python = xxh3_64_hexdigest(_source(module)), sys.version
    if not (digest := _syntax_memory().recall(text, python)):
        _syntax_memory().keep(text, python, digest := _syntax_digest(_source(module)))
    return str(digest)


@cache
def _templates(module: str) -> dict[str, str]:
    """A module's templates are in a folder of its name."""
    paths = _files()[module].with_suffix("").glob("*.html")
    return {path.name: path.read_text("utf-8") for path in paths}


_version = cache(metadata.version)


@cache
def code_digest(*modules: str) -> str:
    """Changes only with what can change a result: statements, templates and numerical libraries."""
    ours = own_modules(*modules)
    libraries = NUMERIC_LIBRARIES & imported_packages(*modules)
    meanings = {name: _meaning(name) for name in ours}
    _syntax_memory().save()
    return digest_of(
        [
            meanings,
            [*map(_templates, ours)],
            {name: _version(name) for name in libraries},
            sys.version_info[:2],
        ]
    )


def is_unchanged(*modules: str) -> bool:
    """Whether the files still say what they did when this process first read them."""
    now = {name: _files()[name].read_bytes() for name in own_modules(*modules)}
    return all(
        source == _source(name) or _syntax_digest(source) == _meaning(name)
        for name, source in now.items()
    )
