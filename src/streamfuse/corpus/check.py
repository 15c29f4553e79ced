"""What is wrong with a prepared corpus, and a summary of what is in it."""

from collections import Counter
from collections.abc import Iterable, Mapping

from streamfuse.arrays import Json
from streamfuse.corpus.manifest import SPLITS

NARROW = 0.85  # of the experiment's bandwidth
SET_NAMES = {"train": "training", "dev": "development", "test": "test"}


def word_lengths(words: Iterable[str], states: int | Mapping[str, int]) -> dict[str, int]:
    return {w: states if isinstance(states, int) else states.get(w, 1) for w in words}


def is_long_enough(utterance: Json, states: int | Mapping[str, int]) -> bool:
    lengths = word_lengths(utterance["words"], states)
    return bool(utterance["frames"] >= sum(lengths[word] for word in utterance["words"]))


def is_trainable(utterance: Json, states: int | Mapping[str, int]) -> bool:
    return is_long_enough(utterance, states) and not utterance["silent"]


def _listing(title: str, examples: Mapping[str, str]) -> list[str]:
    listed = ", ".join(f"{word!r} (in {name})" for word, name in sorted(examples.items()))
    return [f"{title}: {listed}"] if examples else []


def _words_outside(utterances: list[Json], known: Iterable[str]) -> dict[str, str]:
    known = set(known)
    return {w: each["id"] for each in reversed(utterances) for w in each["words"] if w not in known}


def word_problems(
    sets: Mapping[str, list[Json]], states: int | Mapping[str, int], grammar: list[list[str]] | None
) -> list[str]:
    problems = [
        f"The {SET_NAMES[split]} set is empty: add recordings, or give each one's split"
        for split in SPLITS
        if not sets[split]
    ]
    everything = [each for split in SPLITS for each in sets[split]]
    # A file that could not be read has its own message, and must not make its words look unseen.
    trained = {
        w for u in sets["train"] if not u["frames"] or is_trainable(u, states) for w in u["words"]
    }
    problems += _listing(
        "Test words that training never hears", _words_outside(sets["test"], trained)
    )
    if not isinstance(states, int):
        problems += _listing(
            "Words that `states` gives no size", _words_outside(everything, states)
        )
    if grammar:
        outside = _words_outside(everything, (word for slot in grammar for word in slot))
        problems += _listing("Words outside the grammar", outside)
        for each in sets["test"] + sets["dev"]:
            pairs = zip(each["words"], grammar, strict=False)
            fits = len(each["words"]) == len(grammar) and all(word in slot for word, slot in pairs)
            if not fits and not outside.keys() & set(each["words"]):
                problems.append(
                    f"{each['id']}: the grammar cannot produce {' '.join(each['words'])!r}"
                )
    return problems


def left_out(sets: Mapping[str, list[Json]], states: int | Mapping[str, int]) -> list[str]:
    return [
        f"{each['id']}: left out of training, being "
        + ("digital silence" if each["silent"] else "shorter than its words' states")
        for each in sets["train"]
        if not is_trainable(each, states)
    ]


def caveats(
    sets: Mapping[str, list[Json]],
    states: int | Mapping[str, int],
    bandwidths: Mapping[str, int],
    rate: int,
) -> list[str]:
    """What a reader of the results must know."""
    notes = []
    speakers = {split: {each["speaker"] for each in sets[split]} for split in SPLITS}
    if shared := speakers["train"] & speakers["test"]:
        notes.append(
            f"The test is not speaker-independent: training hears {len(shared)} of its "
            f"{len(speakers['test'])} speakers, in other recordings."
        )
    notes += [
        f"{name} reaches only about {hz} Hz of the experiment's {rate // 2} Hz bandwidth."
        for name, hz in bandwidths.items()
        if hz < NARROW * rate / 2
    ]
    if short := [each["id"] for each in sets["test"] if not is_long_enough(each, states)]:
        notes.append(f"Too short for their words, which count as deletions: {', '.join(short)}.")
    return notes


def summarise(utterances: list[Json]) -> Json:
    return {
        "utterances": len(utterances),
        "speakers": len({each["speaker"] for each in utterances}),
        "words": sum(len(each["words"]) for each in utterances),
        "hours": round(sum(each["frames"] for each in utterances) / 360_000, 3),
        "rates": dict(Counter(str(each["rate"]) for each in utterances)),
    }
