"""The one beam Viterbi search, for recognition and forced alignment alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, store
from streamfuse.hmm.graph import NO_WORD, Graph
from streamfuse.hmm.likelihoods.fusion import fused_score, scratch_shape
from streamfuse.hmm.scorer import Fusion, Scorer, fuse


class BestPath(NamedTuple):
    """With no path that short, the score is minus infinity and the arrays are empty."""

    score: float
    states: Array
    words: Array


@helper
def _best_arc(graph: Graph, weights: Array, scores: Array, node: int) -> tuple[float, int]:
    best, best_arc = -np.inf, graph.first_arc[node]
    for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
        score = scores[graph.sources[arc]] + weights[arc]
        if score > best:
            best, best_arc = score, arc
    return best, best_arc


@helper
def _viterbi(
    graph: Graph, weights: Array, fusion: Fusion, beam: float, lattice: Array, scores: Array,
    scored: Array, scratch: Array,
) -> None:  # fmt: skip
    """lattice[t, n] = max over arcs of (lattice[t - 1, source] + weight) + score of frame t."""
    emitting, frames, best = len(graph.states), len(lattice) - 1, 0.0
    for t in range(frames + 1):
        now = lattice[t]
        if t:
            before, lane, floor, best = lattice[t - 1], (t - 1) % WIDTH, best - beam, -np.inf
            for node in range(emitting):
                score = _best_arc(graph, weights, before, node)[0]
                # Dropping nodes that cannot finish in time means that the beam keeps one that can.
                if score > floor and graph.frames_to_end[node] <= frames - t:
                    state = graph.states[node]
                    if scored[state] != t - lane:
                        scored[state] = t - lane
                        store(scores, state, 0, fused_score(fusion, state, t - 1 - lane, scratch))
                    now[node] = score + scores[state, lane]
                    best = max(best, now[node])
                else:
                    now[node] = -np.inf
        now[emitting] = -np.inf if t else 0
        for node in range(emitting + 1, len(now)):
            now[node] = _best_arc(graph, weights, now, node)[0]


@kernel
def _search(
    graph: Graph, weights: Array, fusion: Fusion, frames: int, beam: float
) -> tuple[float, Array, Array]:
    lattice = np.empty((frames + 1, len(graph.frames_to_end)))
    lattice[0] = -np.inf
    scores = np.empty((graph.states.max() + 1, WIDTH), np.float32)
    scratch = np.empty(scratch_shape(fusion), np.float32)
    _viterbi(
        graph, weights, fusion, beam, lattice, scores, np.zeros(len(scores), np.int64), scratch
    )
    t, node, emitting = (
        frames if lattice[-1, -1] > -np.inf else 0,
        lattice.shape[1] - 1,
        len(graph.states),
    )
    states, words = np.empty(t, np.int64), np.empty(t, np.int64)
    first_word = t
    while t:
        if node < emitting:
            t -= 1
            states[t] = graph.states[node]
        arc = _best_arc(graph, weights, lattice[t], node)[1]
        node = graph.sources[arc]
        if graph.words[arc] != NO_WORD:
            first_word -= 1
            words[first_word] = graph.words[arc]
    return lattice[-1, -1], states, words[first_word:]


class Search:
    """A graph with its weights. `penalty` is taken from the log score at each word."""

    def __init__(self, graph: Graph, transitions: Array, beam: float, penalty: float = 0) -> None:
        self.graph = graph
        self.weights = np.log(transitions.flat[graph.transitions]) - penalty * (
            graph.words != NO_WORD
        )
        self.beam = float(beam + abs(penalty))  # or the penalty alone could end a path

    def __call__(self, scorers: Sequence[Scorer], frames: int) -> BestPath:
        fusion = fuse(scorers)
        found = _search(self.graph, self.weights, fusion, frames, self.beam)
        if found[0] == -np.inf:
            found = _search(self.graph, self.weights, fusion, frames, np.inf)
        return BestPath(*found)
