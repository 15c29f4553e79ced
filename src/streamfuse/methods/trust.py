"""Whether the Python that a model holds may run: it is the user's own, and as it was trained."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from streamfuse.errors import InputError
from streamfuse.methods.model_file import Description
from streamfuse.own_modules import files_read
from streamfuse.storage.digests import MISSING, content_digest
from streamfuse.storage.files import write_text
from streamfuse.typed_files import find_path, read_text


def _mark(file: Path, source: str) -> Path:
    """Of the place too, since the code may import its neighbours."""
    digest = hashlib.sha256(os.fsencode(file.resolve()) + b"\0" + source.encode()).hexdigest()
    return user_cache_path("streamfuse") / "own-code" / digest


def remember_as_own(sources: Mapping[str, str]) -> None:
    """For a method that this user has trained, so that its model opens from any folder."""
    for name, source in sources.items():
        with suppress(OSError):  # a cluster's node may have no home folder
            write_text(_mark(Path(find_path("", name)), source), "")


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


def _is_own(name: str, source: str, project: str, experiment: Path) -> bool:
    file = Path(find_path(project, name))
    is_at_hand = not project and not _came_along(file, experiment)
    return _holds(file, source) and (is_at_hand or _mark(file, source).exists())


def _refuse_other_versions(description: Description, project: str, model: Path) -> None:
    """The model holds its plug-ins, but not their modules and data. Others give wrong words."""
    for name, digest in description.own_files.items():
        path = os.path.join(project, name)
        if name in description.sources:
            continue
        if content_digest(path) not in (digest, MISSING):
            raise InputError(
                f"{model} was trained with another version of {path}. "
                "Restore that file, or run the experiment again."
            )
        if files_read.get(path, digest) != digest:
            raise InputError(f"This program has loaded another version of {path}. Start it again.")


def checked_project(description: Description, model: Path, trust: bool) -> str:
    """The folder that the model's plug-ins are named from: the working one, or else its own."""
    folder, sources = model.resolve().parent, description.sources.items()
    experiment = folder.parent if folder.name == "models" else model.resolve()
    is_here = all(_holds(Path(find_path("", name)), source) for name, source in sources)
    project = "" if is_here else str(experiment.parent.parent)
    foreign = [name for name, source in sources if not _is_own(name, source, project, experiment)]
    if foreign and not trust:
        raise InputError(
            f"{model} holds Python code that is not the same as a file of yours: "
            f"{', '.join(map(repr, foreign))}. Using the model would run that code. "
            "If you trust whoever made it, add --trust (in Python, trust=True)."
        )
    _refuse_other_versions(description, project, model)
    return project
