"""Listing a corpus that has a folder for each word."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from streamfuse.corpus.manifest import Clip, Manifest, Utterance, audio_files
from streamfuse.corpus.set_lists import recording_name
from streamfuse.corpus.transcripts import as_one_word


def is_a_word(folder: str) -> bool:
    """Speech Commands' _silence_ and _unknown_ are not, nor is either corpus's noise."""
    return not folder.startswith("_") and as_one_word(folder) not in ("", "background_noise")


def note_other_folders(files: Counter[str], manifest: Manifest) -> None:
    manifest.left_out += [f"{n} files in {name}, which is not a word" for name, n in files.items()]


def named_recordings(folder: Path, stem: str, manifest: Manifest) -> Iterator[Utterance]:
    """Each WORD/FILE at any depth. `stem` is the files' pattern, whose one group is the speaker."""
    others = Counter[str]()
    for path, place in audio_files(folder, "([^/]+)/([^/]+)", manifest):
        word, name = place.groups()
        if not is_a_word(word):
            others[os.path.basename(os.path.dirname(os.path.abspath(path)))] += 1
        elif match := re.fullmatch(stem, name):
            words = (as_one_word(word),)
            yield Utterance(recording_name(word, name), match[1], words, (Clip(path),))
        else:
            manifest.left_out.append(f"{path}: not named as this corpus's files are")
    note_other_folders(others, manifest)
