"""Whose a recording is, going by its folder or its name.

To take sessions or takes for speakers would pass a test off as speaker-independent. So a rule
counts only if it fits every file, and any doubt leaves all the speakers unknown.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from streamfuse.corpus.manifest import SPLIT_NAMES, UNKNOWN_SPEAKER
from streamfuse.corpus.transcripts import as_one_word

OTHER_LABELS = """audio batch clean clip day female file male mic noisy part rec record recording
    rep run sample sess session set take track trial unknown utt voice wav""".split()
NOT_A_PERSON = re.compile(
    rf"(?:{'|'.join([*OTHER_LABELS, *SPLIT_NAMES])})s?[\W_]*\d*|(?:19|20)\d\d(?:[\W_]?\d\d){{2}}.*"
)
# A bare number may count takes, and one letter may too.
PREFIX = re.compile(
    r"((?:speaker|spk|talker|subject|user|[sfmp])[-_ ]?\d+|[^\W\d_]{2,}(?:[- ][^\W\d_]+)*)_.+"
    r"|([^_]+)_nohash_\d+"
)


def _label(within_word: PurePath, by_folder: bool) -> str:
    if by_folder:
        return within_word.parts[0].lower() if len(within_word.parts) > 1 else ""
    match = PREFIX.fullmatch(within_word.stem.lower())
    return match[1] or match[2] if match else ""


def _are_people(labels: list[str], words: Sequence[str]) -> bool:
    said: dict[str, set[str]] = defaultdict(set)
    for label, word in zip(labels, words, strict=True):
        said[label].add(word)
    if not all(said) or any(map(NOT_A_PERSON.fullmatch, said)):
        return False
    # A label that stays with one word names that word, or the file.
    recurring = sum(len(each) > 1 for each in said.values())
    return recurring > len(said) / 2 and set(words).isdisjoint(map(as_one_word, said))


def speakers_of(paths: Sequence[PurePath], words: Sequence[str]) -> list[str]:
    """From SPEAKER/x.wav, or else SPEAKER_x.wav. Each path starts inside its word's folder."""
    for by_folder in (True, False):
        if _are_people(labels := [_label(path, by_folder) for path in paths], words):
            return labels
    return [UNKNOWN_SPEAKER] * len(paths)
