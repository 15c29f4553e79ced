"""Dividing utterances into training, development and test sets, by the seed alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import compress

import numpy as np

from streamfuse.corpus.balancing import Label, balanced
from streamfuse.corpus.manifest import Utterance
from streamfuse.seeds import random_for, stable_number

MIN_SPEAKERS = 10  # with fewer, sets are split by recording
MAX_DEV = 300
SHARES = {"test": 1 / 5, "dev": 1 / 10}
COMMON_WORD_SHARE = 0.005
UNUSED = "unused"


def drawn(names: Iterable[str], seed: int) -> list[str]:
    """In an order that depends only on the seed and each name."""
    return sorted(set(names), key=lambda name: (stable_number(seed, name.casefold()), name))


def by_speaker(utterances: list[Utterance], splits: Mapping[str, str]) -> list[Utterance]:
    return [each._replace(split=splits.get(each.speaker, each.split)) for each in utterances]


def _utterances_by_word(utterances: list[Utterance]) -> Counter[str]:
    return Counter(word for each in utterances for word in set(each.words))


def _word_labels(words: Iterable[str], keeps_one: bool) -> list[Label]:
    return [Label(word, must_appear=True, must_remain=keeps_one) for word in dict.fromkeys(words)]


def _evenly(
    utterances: list[Utterance], size: int, seed: int, is_training: bool
) -> list[Utterance]:
    """`size` of them, with a fair share of each word, each speaker and each speaker's texts."""
    lot = cache(lambda *names: stable_number(seed, *names))  # shuffles, keeping equals together
    ordered = sorted(
        utterances, key=lambda u: (lot(u.words), lot(u.words, u.speaker.casefold()), lot(u.id))
    )
    # At even steps through that order, the texts have their shares from the start.
    taken = np.zeros(len(ordered), bool)
    taken[(2 * np.arange(size) + 1) * len(ordered) // (2 * size)] = True
    units = [
        [
            *_word_labels(each.words, keeps_one=is_training),
            Label(("speaker", each.speaker), must_appear=True),
            Label((each.speaker, each.words)),
        ]
        for each in ordered
    ]
    return list(compress(ordered, balanced(units, taken, random_for(seed, "recordings"))))


def _test_size(training: list[Utterance]) -> int:
    """A fifth, or up to a third if it takes that to test every word and speaker."""
    heard = _utterances_by_word(training)
    for_words = math.ceil(len(heard) * len(training) / max(heard.total(), 1))
    needed = max(for_words, len({each.speaker for each in training}))
    return max(round(len(training) * SHARES["test"]), min(needed, len(training) // 3), 1)


def _by_recording(training: list[Utterance], split: str, seed: int) -> set[str]:
    """Never takes a word's last training example."""
    dev_size = min(max(round(len(training) * SHARES["dev"]), 1), MAX_DEV)
    size = _test_size(training) if split == "test" else dev_size
    examples, taken = _utterances_by_word(training), set()
    for each in _evenly(training, size, seed, is_training=True):
        if all(examples[word] > 1 for word in each.words):
            examples.subtract(set(each.words))
            taken.add(each.id)
    return taken


def _common_words(utterances: list[Utterance]) -> set[str]:
    """Of a large vocabulary, no choice of speakers says every word."""
    heard = _utterances_by_word(utterances)
    fewest = max(2, COMMON_WORD_SHARE * heard.total())
    return {word for word, count in heard.items() if count >= fewest}


def _whole_speakers(training: list[Utterance], split: str, seed: int) -> set[str] | None:
    """As few as make a set of a fair size, with a fair share of each word. None if none do."""
    said: dict[str, set[str]] = defaultdict(set)
    for each in training:
        said[each.speaker].update(each.words)
    sizes, common = Counter(each.speaker for each in training), _common_words(training)
    fair_size = SHARES[split] * len(training)
    speakers = [name for name in drawn(said, seed) if sizes[name] <= 2 * fair_size]
    units = [_word_labels(sorted(said[name]), keeps_one=True) for name in speakers]
    smallest = min(fair_size / 2, MAX_DEV) if split == "dev" else fair_size / 2
    for_size = 1 + int(np.searchsorted(np.cumsum([sizes[name] for name in speakers]), smallest))
    count = max(for_size, round(len(said) * SHARES[split]))

    def is_fair(chosen: set[str]) -> bool:
        sides = [said.keys() - chosen, chosen] if split == "test" else [said.keys() - chosen]
        has_all_words = all(common <= set().union(*(said[name] for name in s)) for s in sides)
        return has_all_words and smallest <= sum(sizes[name] for name in chosen) <= 2 * fair_size

    while count <= min(len(speakers), len(said) * 2 // 3):
        first = np.arange(len(speakers)) < count
        # Balancing looks only at words, and may spoil the size.
        for taken in (balanced(units, first, random_for(seed, "speakers")), first):
            if is_fair(chosen := set(compress(speakers, taken))):
                return {each.id for each in training if each.speaker in chosen}
        count += max(1, count // 8)
    return None


def complete(utterances: list[Utterance], seed: int) -> list[Utterance]:
    """Take whichever of a test set (a fifth) and a development set (a tenth) is missing."""
    utterances = [each._replace(split=each.split or "train") for each in utterances]
    has_many = len({each.speaker for each in utterances}) >= MIN_SPEAKERS
    for split in ("test", "dev"):
        training = [each for each in utterances if each.split == "train"]
        if not training or any(each.split == split for each in utterances):
            continue
        can_spare_speakers = len({each.speaker for each in training}) >= MIN_SPEAKERS // 2
        taken = _whole_speakers(training, split, seed) if has_many and can_spare_speakers else None
        taken = taken or _by_recording(training, split, seed)
        utterances = [
            each._replace(split=split) if each.id in taken else each for each in utterances
        ]
    return utterances


def _for_each_speaker(test: list[Utterance], most: int, seed: int) -> list[Utterance]:
    ordered, counts, taken = (
        sorted(test, key=lambda u: stable_number(seed, u.id)),
        Counter[str](),
        [],
    )
    for each in ordered:
        counts[each.speaker] += 1
        taken.append(counts[each.speaker] <= most)
    units = [_word_labels(each.words, keeps_one=False) for each in ordered]
    speakers = np.unique([each.speaker for each in ordered], return_inverse=True)[1]
    return list(
        compress(ordered, balanced(units, np.array(taken), random_for(seed, "test"), speakers))
    )


def trimmed(
    utterances: list[Utterance], test_per_speaker: int | None, seed: int
) -> list[Utterance]:
    """Mark as unused what exceeds the sizes of the development and test sets."""
    dev, test = ([each for each in utterances if each.split == name] for name in ("dev", "test"))
    extra = {each.id for each in dev + test}
    if len(dev) > MAX_DEV:
        dev = _evenly(dev, MAX_DEV, seed, is_training=False)
    if test and test_per_speaker:
        test = _for_each_speaker(test, test_per_speaker, seed)
    extra -= {each.id for each in dev + test}
    return [each._replace(split=UNUSED) if each.id in extra else each for each in utterances]
