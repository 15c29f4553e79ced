"""How kernels are compiled and where they are cached."""

import os
import platform
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from streamfuse.errors import InputError
from streamfuse.sources import text_digest
from streamfuse.storage.files import can_write_in

OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
_kernels: list[Any] = []


@cache
def _cache_folder() -> Path:
    """The user's own, on this host: nodes that share a home folder never share kernels."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen, platform.node())
    if "SLURM_JOB_ID" not in os.environ:
        return user_cache_path("streamfuse") / "kernels" / platform.node()
    on_node = Path(tempfile.gettempdir(), f"streamfuse-{os.getuid()}-{platform.node()}")
    on_node.mkdir(mode=0o700, exist_ok=True)
    if on_node.lstat().st_uid != os.getuid():
        raise InputError(
            f"{on_node} belongs to another user. Set NUMBA_CACHE_DIR to a folder of yours."
        )
    return on_node


class _QuickCache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports its whole compiler, which is half of a small job's time."""
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            self.flush()
            return None


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. Keep each to one signature."""
    # numba notices edits to a kernel's own file only, so the folder tracks its imports too.
    folder = _cache_folder() / text_digest(function.__module__)
    config: Any = numba.config
    before, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    compiled = numba.njit(**OPTIONS)(function)
    if can_write_in(folder):  # or numba would use a folder that does not track imports
        compiled._cache = _QuickCache(function)
        _kernels.append(compiled)
    config.CACHE_DIR = before
    return cast(Function, compiled)


def load_compiled() -> None:
    """Load what the cache holds of the kernels imported so far, ahead of their first calls."""
    for each in _kernels:
        if not each.signatures:
            for signature, target, _ in each._cache._cache_file._load_index():
                if target == each.targetctx.codegen().magic_tuple():
                    each.compile(signature)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. It cannot allocate, so counts no references."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **options, **OPTIONS)(function))
