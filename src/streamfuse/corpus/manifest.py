"""The manifest: all that later stages know of a corpus."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

SPLITS = ("train", "dev", "test")
AUDIO_SUFFIXES = (".wav", ".flac", ".sph")
PUNCTUATION = '.,;:!?"“”„«»…'


class Clip(NamedTuple):
    source: str  # a file, or a synthetic voice
    span_s: tuple[float, float] | None = None


class Utterance(NamedTuple):
    id: str
    speaker: str
    words: tuple[str, ...]
    clips: tuple[Clip, ...]
    split: str = ""


@dataclass
class Manifest:
    utterances: list[Utterance] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def of(self, split: str) -> list[Utterance]:
        return [utterance for utterance in self.utterances if utterance.split == split]


def words_of(text: str) -> tuple[str, ...]:
    """Letter case, spacing and the punctuation around words do not count."""
    words = unicodedata.normalize("NFKC", text).lower().split()
    return tuple(filter(None, (word.strip(PUNCTUATION) for word in words)))


def audio_files(
    folder: Path, pattern: str, manifest: Manifest
) -> Iterator[tuple[str, re.Match[str]]]:
    """Audio files at any depth whose lower-case path, less its suffix, ends in `pattern`."""
    ending, seen, odd = re.compile(f"(?:^|/){pattern}$"), set(), []
    for parent, folders, names in os.walk(
        folder, followlinks=True, onerror=lambda error: manifest.problems.append(str(error))
    ):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        place = Path(os.path.abspath(parent)).as_posix().lower()
        for name in sorted(names):
            stem, suffix = os.path.splitext(name.lower())
            if suffix in AUDIO_SUFFIXES and not name.startswith("."):
                if match := ending.search(f"{place}/{stem}"):
                    yield os.path.join(parent, name), match
                else:
                    odd.append(os.path.join(parent, name))
    manifest.left_out += [f"{path}: not named as this corpus's files are" for path in odd]
