"""What is wrong with a prepared corpus, and which of its utterances can be trained on."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from streamfuse.corpus.manifest import SET_NAMES, SPLITS
from streamfuse.errors import Problem
from streamfuse.hmm.model import Grammar, States, slots_of
from streamfuse.storage.store import Entry

Sets = Mapping[str, list[Entry]]


def word_lengths(words: Iterable[str], states: States) -> dict[str, int]:
    return {w: states if isinstance(states, int) else states.get(w, 1) for w in words}


def is_long_enough(utterance: Entry, lengths: Mapping[str, int]) -> bool:
    """A word without a length has no model, and needs no frames."""
    return utterance.frames >= sum(lengths.get(word, 0) for word in utterance.words)


def is_trainable(utterance: Entry, states: States) -> bool:
    lengths = word_lengths(utterance.words, states)
    return is_long_enough(utterance, lengths) and not utterance.silent


def trained_words(training: list[Entry], states: States) -> dict[str, int]:
    """With their lengths. An unreadable file has its own problem, so its words count."""
    usable = (each for each in training if not each.frames or is_trainable(each, states))
    return word_lengths(sorted({word for each in usable for word in each.words}), states)


def _words_outside(utterances: list[Entry], known: Collection[str], cause: str) -> list[Problem]:
    places = {w: each.id for each in reversed(utterances) for w in each.words}
    outside = sorted(places.keys() - known)
    return [Problem(f"{word!r} (in {places[word]})", cause) for word in outside]


def _grammar_problems(
    sets: Sets, trained: Collection[str], grammar: list[list[str]]
) -> Iterator[Problem]:
    allowed = {word for slot in grammar for word in slot}
    yield from _words_outside(sets["train"], allowed, "this training word is outside the grammar")
    for number, slot in enumerate(grammar, 1):
        if trained and not any(word in trained for word in slot):
            yield Problem(f"The grammar's slot {number}", "training hears none of its words")
    for each in sets["test"] + sets["dev"]:
        words = each.words
        pairs = zip(words, grammar, strict=False)
        fits = len(words) == len(grammar) and all(word in slot for word, slot in pairs)
        if words and not fits and allowed.issuperset(words):
            yield Problem(each.id, f"the grammar cannot produce {' '.join(words)!r}")


def word_problems(sets: Sets, states: States, grammar: Grammar) -> Iterator[Problem]:
    trained = trained_words(sets["train"], states)
    for split in SPLITS:
        place = f"The {SET_NAMES[split]} set"
        if not sets[split]:
            yield Problem(place, "it is empty; add recordings, or give each one's split")
        elif not any(each.words for each in sets[split]):
            yield Problem(place, "its transcripts hold no words")
        elif split == "train" and not trained:
            yield Problem(place, "each utterance is silent, or shorter than its words' states")
    if not isinstance(states, int):
        yield from _words_outside(sets["train"], states, "`states` gives this word no size")
    if grammar:
        spoken = {word for split in SPLITS for each in sets[split] for word in each.words}
        yield from _grammar_problems(sets, trained, slots_of(grammar, spoken))
