"""Whether the Python that a model holds is the user's own, and so may run unasked."""

import hashlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from streamfuse.arrays import Json
from streamfuse.errors import InputError
from streamfuse.storage.files import write_text
from streamfuse.typed_files import find_path, read_text


def _mark(source: str) -> Path:
    return user_cache_path("streamfuse") / "own-code" / hashlib.sha256(source.encode()).hexdigest()


def remember_as_own(method: Json) -> None:
    """For a method that this user has trained, so that its model opens from any folder."""
    for source in method["sources"].values():
        with suppress(OSError):  # a cluster's node may have no home folder
            write_text(_mark(source), "")


def _holds(file: Path, source: str) -> bool:
    try:
        return file.is_file() and read_text(file) == source
    except InputError:
        return False


def _came_along(file: Path, experiment: Path) -> bool:
    """Whether it may have been copied with the model. A project that one works in is one's own."""
    project = experiment.parents[1] if experiment.parent.name == "results" else experiment
    copied = experiment if Path.cwd().is_relative_to(project) else project
    return file.resolve().is_relative_to(copied)


def _is_own(name: str, source: str, experiment: Path) -> bool:
    here, in_its_project = (Path(find_path(at, name)) for at in ("", str(experiment.parent.parent)))
    if _mark(source).exists():
        return _holds(here, source) or _holds(in_its_project, source)
    return _holds(here, source) and not _came_along(here, experiment)


def refuse_foreign_code(method: Json, model: Path) -> None:
    folder = model.resolve().parent
    experiment = folder.parent if folder.name == "models" else model.resolve()
    sources = method["sources"].items()
    if foreign := [name for name, source in sources if not _is_own(name, source, experiment)]:
        raise InputError(
            f"{model} holds Python code that is not the same as a file of yours: "
            f"{', '.join(map(repr, foreign))}. Using the model would run that code. "
            "If you trust whoever made it, add --trust (in Python, trust=True)."
        )
