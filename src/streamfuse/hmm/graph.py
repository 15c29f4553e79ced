"""Transcripts and grammars, compiled to the one kind of graph that every recursion walks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import kernel
from streamfuse.hmm import model
from streamfuse.hmm.model import Grammar, Lexicon, slots_of

NO_WORD = -1
Arc = tuple[int, int, int, int]  # target, source, transition, word


class Graph(NamedTuple):
    """Nodes that emit a frame, then junctions that do not.

    Paths run from the first junction to the last. A junction's sources come before it.
    """

    states: Array  # of the emitting nodes
    first_arc: Array  # node n is entered by arcs first_arc[n] to first_arc[n + 1]
    sources: Array
    transitions: Array  # each arc's index in the flattened transition matrix
    words: Array  # the word that an arc begins, or NO_WORD
    frames_to_end: Array  # the fewest frames that must follow each node
    reach: int  # how far a path can move among the emitting nodes in one frame


@kernel
def _frames_to_end(first_arc: Array, sources: Array, emitting: int) -> Array:
    frames = np.full(len(first_arc) - 1, 1 << 30, np.int32)
    frames[-1], changed = 0, True
    while changed:
        changed = False
        for node in range(len(frames) - 1, -1, -1):
            for source in sources[first_arc[node] : first_arc[node + 1]]:
                if frames[node] + (node < emitting) < frames[source]:
                    frames[source], changed = frames[node] + (node < emitting), True
    return frames


def from_arcs(states: Sequence[int], arcs: list[Arc]) -> Graph:
    targets, sources, transitions, words = np.array(sorted(arcs), np.int32).T
    first_arc = np.searchsorted(targets, np.arange(targets[-1] + 2)).astype(np.uint32)
    sources = sources.astype(np.uint32)
    return Graph(
        np.array(states, np.uint32), first_arc, sources, transitions.astype(np.uint32),
        words.copy(), _frames_to_end(first_arc, sources, len(states)), len(states),
    )  # fmt: skip


def backwards(graph: Graph) -> Graph:
    """The same paths, from their ends."""
    emitting, nodes = len(graph.states), np.arange(len(graph.frames_to_end))
    mirrored = np.concatenate([nodes[:emitting], nodes[: emitting - 1 : -1]])
    targets = np.repeat(mirrored, np.diff(graph.first_arc))
    arcs = zip(mirrored[graph.sources], targets, graph.transitions, graph.words, strict=True)
    return from_arcs(graph.states.tolist(), list(arcs))


class _Builder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.rows = lexicon.state_count - model.PAUSE_ROW
        self.states: list[int] = []
        self.arcs: list[Arc] = []

    def node(self, state: int) -> int:
        self.states.append(state)
        return len(self.states) - 1

    def arc(
        self, source: int, target: int, row: int = model.CERTAIN_ROW, column: int = 0,
        word: int = NO_WORD,
    ) -> None:  # fmt: skip
        self.arcs.append((target, source, row % self.rows * model.COLUMNS + column, word))

    def word(self, word: str, before: int, after: int) -> None:
        states = self.lexicon.states[word]
        self.arc(before, len(self.states), word=self.lexicon.words.index(word))
        for state in states:
            node = self.node(state)
            self.arc(node, node, state, model.STAY)
            self.arc(node, after if state == states[-1] else node + 1, state, model.LEAVE)

    def optional_silence(self, before: int, after: int) -> None:
        nodes = [self.node(state) for state in range(model.SILENCE_STATES)]
        self.arc(before, after)
        for state, node in enumerate(nodes):
            self.arc(before, node)
            for column, target in enumerate([*nodes, after]):
                self.arc(node, target, state, column)

    def optional_pause(self, before: int, after: int) -> None:
        node = self.node(model.PAUSE_STATE)
        self.arc(before, after, model.TEE_ROW, model.SKIP)
        self.arc(before, node, model.TEE_ROW, model.ENTER)
        self.arc(node, node, model.PAUSE_ROW, model.STAY)
        self.arc(node, after, model.PAUSE_ROW, model.LEAVE)


def compile_slots(lexicon: Lexicon, slots: Sequence[Sequence[str]], loop: bool = False) -> Graph:
    """One word from each slot in turn, and again if `loop`, with optional pauses and silence."""
    pauses = len(slots) - 1 + loop
    start = 2 * model.SILENCE_STATES + pauses + sum(lexicon.lengths[w] for s in slots for w in s)
    ends = range(start + 1, start + 1 + len(slots))
    entries = range(ends.stop, ends.stop + len(slots))
    builder = _Builder(lexicon)
    builder.optional_silence(start, entries[0])
    for index, slot in enumerate(slots):
        for word in slot:
            builder.word(word, entries[index], ends[index])
        if index < pauses:
            builder.optional_pause(ends[index], entries[(index + 1) % len(slots)])
    builder.optional_silence(ends[-1], entries.stop)
    return from_arcs(builder.states, builder.arcs)


@lru_cache(1024)
def _chain(lengths: tuple[int, ...]) -> Graph:
    """Words of these lengths in turn, with their states numbered in that order; or silence."""
    lexicon = Lexicon({f"{index:06}": length for index, length in enumerate(lengths)})
    if lengths:
        return compile_slots(lexicon, [[word] for word in lexicon.words])
    builder = _Builder(lexicon)
    builder.optional_silence(model.SILENCE_STATES, model.SILENCE_STATES + 1)
    return from_arcs(builder.states, builder.arcs)


def compile_transcript(lexicon: Lexicon, words: Sequence[str]) -> Graph:
    """A corpus has few shapes of transcript, so each is built once and relabelled."""
    chain = _chain(tuple(lexicon.lengths[word] for word in words))
    spoken = (state for word in words for state in lexicon.states[word])
    others = range(lexicon.state_count, lexicon.state_count - model.PAUSE_ROW)
    rows = np.array([*range(model.SILENCE_STATES), *spoken, *others], np.uint32)
    row, column = np.divmod(chain.transitions, model.COLUMNS)
    return chain._replace(
        states=rows[chain.states],
        transitions=rows[row] * model.COLUMNS + column,
        words=np.array([*map(lexicon.words.index, words), NO_WORD], np.int32)[chain.words],
        reach=model.SILENCE_STATES,
    )


def compile_grammar(lexicon: Lexicon, grammar: Grammar) -> Graph:
    slots = [[w for w in slot if w in lexicon.lengths] for slot in slots_of(grammar, lexicon.words)]
    return compile_slots(lexicon, slots, loop=grammar is None)
