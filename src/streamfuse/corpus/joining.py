"""Joining recordings of single words into strings."""

from collections import defaultdict
from itertools import cycle

from streamfuse.corpus.manifest import Utterance
from streamfuse.corpus.splits import drawn

STRING_LENGTHS = (1, 2, 3, 4, 5, 7, 1)  # in TIDIGITS' proportions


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
