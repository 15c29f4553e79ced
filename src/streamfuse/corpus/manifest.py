"""The manifest: all that later stages know of a corpus."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from streamfuse.errors import Problem
from streamfuse.typed_files import read_decoded

SPLITS = ("train", "dev", "test")
SET_NAMES = {"train": "training", "dev": "development", "test": "test"}
SPLIT_NAMES = {
    **{split: split for split in SPLITS},
    **dict.fromkeys(("val", "valid", "validation", "development"), "dev"),
    "training": "train",
    "testing": "test",
}
AUDIO_SUFFIXES = (".wav", ".flac", ".sph")  # in which the public corpora come
ALL_AUDIO_SUFFIXES = """.3gp .aac .aif .aifc .aiff .amr .ape .au .avi .caf .flac .m4a .mka .mkv .mov
    .mp2 .mp3 .mp4 .oga .ogg .opus .rf64 .shn .snd .sph .w64 .wav .wave .webm .wma .wv""".split()
UNKNOWN_SPEAKER = "unknown"


class Clip(NamedTuple):
    source: str  # a file, or a synthetic voice
    span_s: tuple[float, float] | None = None  # an infinite end is the file's
    channel: int | None = None  # from 0; without one, the channels are averaged
    rate: int | None = None  # to which the corpus asks that the file be converted


class Utterance(NamedTuple):
    id: str
    speaker: str
    words: tuple[str, ...]
    clips: tuple[Clip, ...]
    split: str = ""


@dataclass
class Manifest:
    utterances: list[Utterance] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)  # which transcripts hold beside their words
    guessed_encodings: dict[str, str] = field(default_factory=dict)  # by file

    def of(self, split: str) -> list[Utterance]:
        return [utterance for utterance in self.utterances if utterance.split == split]

    def read_text(self, path: Path) -> str:
        """One of the corpus's text files. A guess at its encoding is noted for the summary."""
        decoded = read_decoded(path)
        if decoded.is_guessed:
            self.guessed_encodings[str(path)] = decoded.encoding
        return decoded.text


def audio_files(
    folder: Path, pattern: str, manifest: Manifest, suffixes: Collection[str] = AUDIO_SUFFIXES
) -> Iterator[tuple[str, re.Match[str]]]:
    """Audio files at any depth whose lower-case path, less its suffix, ends in `pattern`."""
    ending, seen, odd = re.compile(f"(?:^|/){pattern}$"), set(), []

    def report(error: OSError) -> None:
        manifest.problems.append(Problem(error.filename, str(error.strerror)))

    for parent, folders, names in os.walk(folder, followlinks=True, onerror=report):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        place = Path(os.path.abspath(parent)).as_posix().lower()
        for name in sorted(names):
            stem, suffix = os.path.splitext(name.lower())
            if suffix in suffixes and not name.startswith("."):
                if match := ending.search(f"{place}/{stem}"):
                    yield os.path.join(parent, name), match
                else:
                    odd.append(os.path.join(parent, name))
    manifest.left_out += [f"{path}: not named as this corpus's files are" for path in odd]
