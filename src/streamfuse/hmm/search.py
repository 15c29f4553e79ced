"""The one beam Viterbi search, for recognition and forced alignment alike."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, store
from streamfuse.hmm.fusion import fused_score, scratch_shape
from streamfuse.hmm.graph import NO_WORD, Graph, backwards
from streamfuse.hmm.look_ahead import ROUGH_SCORES, rough_scores
from streamfuse.hmm.scorer import TABLE, Fusion, Scorer, fuse

NARROW_FRAMES = 150  # up to this length, the beam is as given
PRUNED_FRAMES = 400  # past this, there is none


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
    graph: Graph, weights: Array, fusion: Fusion, ahead: Array, beam: float, lattice: Array,
    scores: Array, scored: Array, scratch: Array,
) -> None:  # fmt: skip
    """lattice[t, n] = max over arcs of (lattice[t - 1, source] + weight) + score of frame t.

    The beam compares those plus ahead[frames left, n], a guess at the score still to come.
    """
    emitting, frames, best = len(graph.states), len(lattice) - 1, -np.inf
    for t in range(frames + 1):
        now = lattice[t]
        if t:
            before, floor, best = lattice[t - 1], best - beam, -np.inf
            to_come = ahead[min(frames - t, len(ahead) - 1)]
            for node in range(emitting):
                score = _best_arc(graph, weights, before, node)[0]
                if score + to_come[node] > floor:
                    state = graph.states[node]
                    if t >= scored[state] + WIDTH:
                        scored[state] = t
                        store(scores, state, 0, fused_score(fusion, state, t - 1, scratch))
                    now[node] = score + scores[state, t - scored[state]]
                    best = max(best, now[node] + to_come[node])
                else:
                    now[node] = -np.inf
        now[emitting] = -np.inf if t else 0
        for node in range(emitting + 1, len(now)):
            now[node] = _best_arc(graph, weights, now, node)[0]


@kernel
def _lattice(
    graph: Graph, weights: Array, fusion: Fusion, frames: int, ahead: Array, beam: float
) -> Array:
    lattice = np.empty((frames + 1, len(graph.frames_to_end)))
    lattice[0] = -np.inf
    scores = np.empty((graph.states.max() + 1, WIDTH), np.float32)
    scored, scratch = np.full(len(scores), -WIDTH), np.empty(scratch_shape(fusion), np.float32)
    _viterbi(graph, weights, fusion, ahead, beam, lattice, scores, scored, scratch)
    return lattice


@kernel
def _trace_back(graph: Graph, weights: Array, lattice: Array) -> tuple[Array, Array]:
    t, node = len(lattice) - 1 if lattice[-1, -1] > -np.inf else 0, lattice.shape[1] - 1
    states, words, first_word = np.empty(t, np.int64), np.empty(t, np.int64), t
    while t:
        if node < len(graph.states):
            t -= 1
            states[t] = graph.states[node]
        arc = _best_arc(graph, weights, lattice[t], node)[1]
        node = graph.sources[arc]
        if graph.words[arc] != NO_WORD:
            first_word -= 1
            words[first_word] = graph.words[arc]
    return states, words[first_word:]


def _widening(frames: int) -> float:
    """In noise, a path that has run on into the last word or the final silence can lead for
    seconds and still lose. The longer the utterance, the further the best path can trail.
    """
    return max(1, frames / NARROW_FRAMES) ** 2 if frames <= PRUNED_FRAMES else np.inf


class Search:
    """A graph with its weights. `penalty` is taken from the log score at each word."""

    def __init__(self, graph: Graph, transitions: Array, beam: float, penalty: float = 0) -> None:
        self.graph, self.transitions, self.penalty = graph, transitions, penalty
        begins_word = graph.words != NO_WORD
        self.weights = np.log(transitions.flat[graph.transitions]) - penalty * begins_word
        self.beam = float(beam + abs(penalty))  # or the penalty alone could end a path
        # Dropping nodes that cannot finish in time means that the beam keeps one that can.
        needed = graph.frames_to_end[: len(graph.states)]
        self._in_time = np.where(needed <= np.arange(needed.max() + 1)[:, None], 0, -np.inf)

    def _fill(self, scorers: Sequence[Scorer], frames: int, ahead: Array, beam: float) -> Array:
        return _lattice(self.graph, self.weights, fuse(scorers), frames, ahead, beam)

    @cached_property
    def _backwards(self) -> Search:
        return Search(backwards(self.graph), self.transitions, np.inf, self.penalty)

    def best_to_come(self, table: Array) -> Array:
        """[n, node]: the best score of the last n frames after an emitting node."""
        back, states, last_first = self._backwards, self.graph.states, table[::-1]
        lattice = back._fill([TABLE.on(last_first)], len(table), back._in_time, np.inf)
        return np.ascontiguousarray(lattice[1:, : len(states)] - last_first[:, states])

    def _look_ahead(self, scorers: Sequence[Scorer], frames: int) -> Array:
        """Masked scores are costly, and too alike for a beam to tell paths apart by their past."""
        return self.best_to_come(rough_scores(scorers, frames, int(self.graph.states.max()) + 1))

    def __call__(self, scorers: Sequence[Scorer], frames: int) -> BestPath:
        beam = self.beam * _widening(frames)
        looks_ahead = beam < np.inf and any(each.kind in ROUGH_SCORES for each in scorers)
        ahead = self._look_ahead(scorers, frames) if looks_ahead else self._in_time
        lattice = self._fill(scorers, frames, ahead, beam)
        if lattice[-1, -1] == -np.inf:
            lattice = self._fill(scorers, frames, self._in_time, np.inf)
        return BestPath(float(lattice[-1, -1]), *_trace_back(self.graph, self.weights, lattice))
