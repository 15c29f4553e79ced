"""A user's own Python files."""

import linecache
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from streamfuse.errors import InputError
from streamfuse.own_modules import allow_imports_beside, note_files, refuse_namesakes
from streamfuse.seeds import stable_number
from streamfuse.typed_files import find_path, read_text


def is_own_file(name: str) -> bool:
    return name.endswith(".py")


@cache
def _module(path: str, source: str) -> ModuleType:
    allow_imports_beside(path)
    module = ModuleType(f"streamfuse_plugin_{stable_number(path, source):x}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    try:
        exec(compile(source, path, "exec"), module.__dict__)
    except ModuleNotFoundError as error:
        raise InputError(f"{path} imports {error.name}, which cannot be found.") from error
    refuse_namesakes()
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
