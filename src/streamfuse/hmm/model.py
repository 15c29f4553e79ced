"""The parts of a model: which states there are, how they connect, and what they emit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Literal, NamedTuple

import numpy as np

from streamfuse.arrays import Array

SILENCE_STATES = 3
PAUSE_STATE = 1  # the short pause shares silence's middle state

# Transitions are a matrix with a row per state and three more, whose rows sum to one.
PAUSE_ROW, TEE_ROW, CERTAIN_ROW = -3, -2, -1
STAY, LEAVE = 0, 1  # columns of a word state's row and of the pause's
ENTER, SKIP = 0, 1  # columns of the tee's row
SILENCE_EXIT = SILENCE_STATES  # a silence state's row: to each silence state, then out
COLUMNS = SILENCE_STATES + 1

# The words of each slot; or any one word of the vocabulary; or, if None, a loop of them all.
Grammar = list[list[str]] | Literal["word"] | None
ONE_WORD: Final = "word"
States = int | dict[str, int]  # of every word, or of each


def slots_of(grammar: Grammar, vocabulary: Iterable[str]) -> list[list[str]]:
    """A loop has one slot, which repeats."""
    return [list(vocabulary)] if grammar is None or grammar == ONE_WORD else grammar


class Mixtures(NamedTuple):
    """Diagonal Gaussians; those of state s are rows first[s] to first[s + 1]."""

    first: Array
    weights: Array
    means: Array
    variances: Array
    lowest: Array  # each component's range in the training data
    highest: Array

    @property
    def owners(self) -> Array:
        """The state of each Gaussian."""
        return np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))


@dataclass(frozen=True)
class Lexicon:
    """Whole-word models. States are numbered from silence on, word by word in sorted order."""

    lengths: Mapping[str, int]

    @cached_property
    def words(self) -> list[str]:
        return sorted(self.lengths)

    @cached_property
    def states(self) -> dict[str, range]:
        ends = SILENCE_STATES + np.cumsum([self.lengths[word] for word in self.words])
        return {
            w: range(end - self.lengths[w], end) for w, end in zip(self.words, ends, strict=True)
        }

    @cached_property
    def state_count(self) -> int:
        return SILENCE_STATES + sum(self.lengths.values())

    def initial_transitions(self) -> Array:
        transitions = np.zeros((self.state_count - PAUSE_ROW, COLUMNS))
        transitions[:, [STAY, LEAVE]] = 0.6, 0.4
        transitions[:SILENCE_STATES] = 0.1 + 0.6 * np.eye(SILENCE_STATES, COLUMNS)
        transitions[CERTAIN_ROW] = 1, 0, 0, 0
        return transitions


class Hmm(NamedTuple):
    lexicon: Lexicon
    transitions: Array
    streams: dict[str, Mixtures]


def as_arrays(streams: Mapping[str, Mixtures]) -> dict[str, Array]:
    return {
        f"{model}:{name}": array
        for model, mixtures in streams.items()
        for name, array in mixtures._asdict().items()
    }
