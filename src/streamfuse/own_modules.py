"""Importing the modules that a user's plug-ins rest on, and noting each file as it is read."""

import inspect
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType

from streamfuse.errors import InputError
from streamfuse.sources import PACKAGE
from streamfuse.storage.digests import content_digest

LIBRARIES = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
INSTALLED = tuple(os.path.join(folder, "") for folder in [*LIBRARIES, str(PACKAGE)])

# The digest of each of the user's files that this job, or one before it, has read.
files_read: dict[str, str] = {}
folders: dict[str, str] = {}  # of the plug-ins: each one's absolute path, and as the user named it
_modules_before: set[str] = set()


def note_files(paths: Iterable[str]) -> None:
    for path in paths:
        files_read.setdefault(path, content_digest(path))


def _is_local(file: object) -> bool:
    return isinstance(file, str) and not file.startswith(INSTALLED) and os.path.isfile(file)


def _as_named(file: str) -> str:
    """Relative where its plug-in is, so that a copy of the project tracks its own files."""
    for absolute, named in [*folders.items(), (os.getcwd(), "")]:
        if file.startswith(absolute + os.sep):
            return os.path.join(named, os.path.relpath(file, absolute))
    return file


class _FromSource(SourceFileLoader):
    """Cached bytecode outlives an edit that keeps the file's size and time."""

    def get_code(self, fullname: str) -> CodeType:
        note_files([_as_named(self.path)])
        return self.source_to_code(self.get_data(self.path), self.path)


def _is_importer_local() -> bool:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(("<frozen", __file__)):
        frame = frame.f_back
    return bool(frame and _is_local(frame.f_code.co_filename))


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader) and _is_local(spec.origin):
            spec.loader = _FromSource(name, spec.loader.path)
        if not spec and _is_importer_local():  # the module is optional, and may be written later
            stems = [os.path.join(each, name.rpartition(".")[2]) for each in path or folders]
            note_files(_as_named(x + end) for x in stems for end in (".py", "/__init__.py"))
        return spec


def allow_imports_beside(plug_in: str) -> None:
    if not folders:
        _modules_before.update(sys.modules)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())
    if (folder := os.path.dirname(os.path.abspath(plug_in))) not in folders:
        folders[folder] = os.path.dirname(plug_in)
        sys.path.append(folder)  # last, so that a neighbour cannot hide a library


def _imported() -> dict[str, str]:
    """The file of each module that was imported since the first plug-in, and is not installed."""
    names = sys.modules.keys() - _modules_before if folders else set()
    files = {name: getattr(sys.modules[name], "__dict__", {}).get("__file__") for name in names}
    return {name: os.path.abspath(str(file)) for name, file in files.items() if _is_local(file)}


def refuse_namesakes() -> None:
    """Python would give both plug-ins the first of two modules of one name."""
    for name in (name for name in _imported() if "." not in name):
        homes = [folders[each] or "." for each in folders if PathFinder.find_spec(name, [each])]
        if len(homes) > 1:
            raise InputError(
                f"The plug-ins in {' and '.join(homes)} each have a module named {name}. "
                "Rename one, or use them in separate programs."
            )


def files_in_use() -> dict[str, str]:
    """`files_read`, with any module that came by another way, such as a compiled one."""
    refuse_namesakes()
    note_files(map(_as_named, _imported().values()))
    return dict(sorted(files_read.items()))
