"""A user's own Python files, and the modules and data that they rest on."""

import linecache
import os
import site
import sys
import sysconfig
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from streamfuse.errors import InputError
from streamfuse.seeds import stable_number
from streamfuse.sources import PACKAGE
from streamfuse.storage.digests import content_digest
from streamfuse.typed_files import find_path, read_text

# The digest of each of the user's files that this job, or one before it, has read.
files_read: dict[str, str] = {}
_modules_before: set[str] = set()


def is_own_file(name: str) -> bool:
    return name.endswith(".py")


def note_files(paths: Iterable[str]) -> None:
    for path in paths:
        files_read.setdefault(path, content_digest(path))


def _local_modules() -> list[str]:
    """The files of the modules that were imported since the first plug-in, and not installed."""
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    installed = tuple(os.path.join(folder, "") for folder in [*libraries, str(PACKAGE)])
    modules = [sys.modules[name] for name in sys.modules.keys() - _modules_before]
    files = (getattr(module, "__dict__", {}).get("__file__") for module in modules)
    found = {os.path.abspath(file) for file in files if isinstance(file, str)}
    local = (file for file in found if not file.startswith(installed) and os.path.isfile(file))
    return sorted(file.removeprefix(os.path.join(os.getcwd(), "")) for file in local)


def any_loaded() -> bool:
    return bool(_modules_before)


def files_in_use() -> dict[str, str]:
    """`files_read`, with the modules that plug-ins have imported up to now."""
    if any_loaded():
        note_files(_local_modules())
    return dict(sorted(files_read.items()))


@cache
def _module(path: str, source: str) -> ModuleType:
    if not any_loaded():
        _modules_before.update(sys.modules)
    # Last, so that a neighbour cannot hide a library.
    sys.path.append(os.path.dirname(os.path.abspath(path)))
    module = ModuleType(f"streamfuse_plugin_{stable_number(path, source):x}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    try:
        exec(compile(source, path, "exec"), module.__dict__)
    except ModuleNotFoundError as error:
        raise InputError(f"{path} imports {error.name}, which cannot be found.") from error
    return module


@dataclass(frozen=True)
class OwnCode:
    """The text of each plug-in by its name in the settings, which is a path from `project`."""

    sources: Mapping[str, str] = field(default_factory=dict)
    project: str = ""

    @classmethod
    def read(cls, names: Iterable[str], data_files: Iterable[str]) -> OwnCode:
        plugins = list(filter(is_own_file, names))
        note_files([*plugins, *data_files])
        return cls({name: read_text(Path(name)) for name in plugins})

    def function(self, name: str, function_name: str) -> Callable[..., Any]:
        module = _module(find_path(self.project, name), self.sources[name])
        function: Callable[..., Any] | None = getattr(module, function_name, None)
        if function is None:
            raise InputError(f"{name} must define a function named `{function_name}`.")
        return function
