"""Dividing utterances into training, development and test sets, by the seed alone."""

from collections import Counter
from collections.abc import Iterable, Mapping

from streamfuse.corpus.manifest import Utterance
from streamfuse.seeds import stable_number

MIN_SPEAKERS = 10  # with fewer, sets are split by recording
MAX_DEV = 300
UNUSED = "unused"


def drawn(names: Iterable[str], seed: int) -> list[str]:
    """In an order that depends only on the seed and each name."""
    return sorted(set(names), key=lambda name: (stable_number(seed, name.casefold()), name))


def by_speaker(utterances: list[Utterance], splits: Mapping[str, str]) -> list[Utterance]:
    return [each._replace(split=splits.get(each.speaker, each.split)) for each in utterances]


def _by_recording(training: list[Utterance], every: int, most: int, seed: int) -> set[str]:
    """Evenly over speakers and texts, never taking a word's last training example."""
    ordered = sorted(
        training,
        key=lambda u: (
            u.speaker.casefold(),
            stable_number(seed, u.words),
            stable_number(seed, u.id),
        ),
    )
    examples = Counter(word for each in training for word in set(each.words))
    taken = set()
    for each in ordered[min(every, len(ordered)) // 2 :: max(every, len(ordered) // most)]:
        if all(examples[word] > 1 for word in each.words):
            examples.subtract(set(each.words))
            taken.add(each.id)
    return taken


def complete(utterances: list[Utterance], seed: int) -> list[Utterance]:
    """Take whichever of a test set (a fifth) and a development set (a tenth) is missing."""
    utterances = [each._replace(split=each.split or "train") for each in utterances]
    has_many = len({each.speaker for each in utterances}) >= MIN_SPEAKERS
    for split, every, most in (("test", 5, len(utterances)), ("dev", 10, MAX_DEV)):
        training = [each for each in utterances if each.split == "train"]
        if not training or any(each.split == split for each in utterances):
            continue
        speakers = drawn((each.speaker for each in training), seed)
        if has_many and len(speakers) >= MIN_SPEAKERS // 2:
            chosen = set(speakers[: max(1, round(len(speakers) / every))])
            taken = {each.id for each in training if each.speaker in chosen}
        else:
            taken = _by_recording(training, every, most, seed)
        utterances = [
            each._replace(split=split) if each.id in taken else each for each in utterances
        ]
    return utterances


def trimmed(
    utterances: list[Utterance], test_per_speaker: int | None, seed: int
) -> list[Utterance]:
    """Mark as unused what exceeds the sizes of the development and test sets."""
    held_out = {each.id: each for each in utterances if each.split in ("dev", "test")}
    counts: Counter[str | None] = Counter()
    extra = set()
    for each in map(held_out.__getitem__, drawn(held_out, seed)):
        group, most = (None, MAX_DEV) if each.split == "dev" else (each.speaker, test_per_speaker)
        counts[group] += 1
        if most and counts[group] > most:
            extra.add(each.id)
    return [each._replace(split=UNUSED) if each.id in extra else each for each in utterances]
