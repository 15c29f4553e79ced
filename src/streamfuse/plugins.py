"""A user's own Python file. Its text travels with the settings, so that edits cause re-runs."""

import linecache
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from streamfuse.arrays import Json
from streamfuse.errors import InputError
from streamfuse.seeds import stable_number


@cache
def _module(path: str, source: str) -> ModuleType:
    module = ModuleType(f"streamfuse_plugin_{stable_number(path, source):x}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    exec(compile(source, path, "exec"), module.__dict__)
    return module


def plugin_function(path: str, name: str, sources: Json) -> Callable[..., Any]:
    function: Callable[..., Any] | None = getattr(_module(path, sources[path]), name, None)
    if function is None:
        raise InputError(f"{path} must define a function named `{name}`.")
    return function


def any_loaded() -> bool:
    return _module.cache_info().misses > 0
