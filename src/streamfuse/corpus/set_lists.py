"""The lists of WORD/FILE in which a corpus of single words gives its official sets."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from streamfuse.corpus.manifest import Manifest, Utterance
from streamfuse.corpus.transcripts import as_one_word
from streamfuse.errors import Problem
from streamfuse.typed_files import find_path

# Only the path is needed, so the header, the separator and the other columns do not matter.
ENTRY = re.compile(r"(\w[\w \xa0-]*)[/\\]+(\w+_(?:no|nohash)_\d+)\b")


def recording_name(folder: str, stem: str) -> str:
    """Without the suffix, since a copy may have been converted."""
    return f"{as_one_word(folder)}/{stem}"


def find_lists(recording: Utterance, names: Mapping[str, str], levels: int) -> dict[str, Path]:
    """By set. They stand beside the words' folders, or in all up to `levels` folders above one."""
    for folder in Path(os.path.abspath(recording.clips[0].source)).parents[1 : 1 + levels]:
        paths = {split: Path(find_path(str(folder), name)) for split, name in names.items()}
        if found := {split: path for split, path in paths.items() if path.is_file()}:
            return found
    return {}


def listed_sets(lists: Mapping[str, Path], manifest: Manifest) -> dict[str, str]:
    """The set of each `recording_name`."""
    sets: dict[str, str] = {}
    for split, path in lists.items():
        if not (entries := ENTRY.findall(manifest.read_text(path).lower())):
            manifest.problems.append(Problem(str(path), "it names no recordings, as WORD/FILE"))
        for name in (recording_name(*entry) for entry in entries):
            if sets.setdefault(name, split) != split:
                cause = f"{name!r} is in {lists[sets[name]].name} too"
                manifest.problems.append(Problem(str(path), cause))
    return sets
