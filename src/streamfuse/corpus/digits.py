"""FSDD and AudioMNIST: single digits named DIGIT_SPEAKER_REPETITION, to be joined into strings.

github.com/Jakobovski/free-spoken-digit-dataset and github.com/soerenab/AudioMNIST
"""

import json
from collections import defaultdict
from itertools import cycle
from pathlib import Path

from streamfuse.corpus.manifest import Clip, Manifest, Utterance, audio_files
from streamfuse.corpus.splits import by_speaker, drawn
from streamfuse.corpus.tidigits import TEST_SPEAKERS_OF_A_GENDER
from streamfuse.corpus.vocabulary import DIGITS
from streamfuse.errors import Problem

STRING_LENGTHS = (1, 2, 3, 4, 5, 7, 1)  # in TIDIGITS' proportions


def read_fsdd(folder: Path, seed: int) -> Manifest:
    manifest = Manifest()
    for path, match in audio_files(folder, r"(([0-9])_([^/]+)_[0-9]+)", manifest):
        name, digit, speaker = match.groups()
        manifest.utterances.append(Utterance(name, speaker, (DIGITS[int(digit)],), (Clip(path),)))
    return manifest


def read_audiomnist(folder: Path, seed: int) -> Manifest:
    """Tests on 5 men and 5 women as Zhang does, where the metadata file names enough of each."""
    manifest = read_fsdd(folder, seed)
    for path in sorted(folder.rglob("audioMNIST_meta.txt"))[:1]:
        try:
            genders = {
                name: str(about["gender"]).lower()
                for name, about in json.loads(path.read_bytes()).items()
            }
        except (ValueError, KeyError, TypeError, AttributeError):
            cause = "it is not JSON with a gender for each speaker"
            manifest.problems.append(Problem(str(path), cause))
            continue
        speakers = drawn((each.speaker for each in manifest.utterances), seed)
        groups = [
            [s for s in speakers if genders.get(s) == gender] for gender in ("male", "female")
        ]
        if min(map(len, groups)) >= 2 * TEST_SPEAKERS_OF_A_GENDER:
            tested = {s: "test" for group in groups for s in group[:TEST_SPEAKERS_OF_A_GENDER]}
            manifest.utterances = by_speaker(manifest.utterances, tested)
    return manifest


def joined(digits: list[Utterance], seed: int) -> list[Utterance]:
    """Strings of one speaker's digits from one set, using each recording once."""
    groups: dict[tuple[str, str], dict[str, Utterance]] = defaultdict(dict)
    for digit in digits:
        groups[digit.speaker, digit.split][digit.id] = digit
    strings = []
    for (speaker, split), group in groups.items():
        waiting = [group[name] for name in drawn(group, seed + 1)]
        for number, length in enumerate(cycle(STRING_LENGTHS)):
            if not waiting:
                break
            taken, waiting = waiting[:length], waiting[length:]
            words, clips = tuple(d.words[0] for d in taken), tuple(d.clips[0] for d in taken)
            strings.append(
                Utterance(f"{speaker}-{split}-{number:03}", speaker, words, clips, split)
            )
    return strings
