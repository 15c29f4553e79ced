"""State posteriors over a graph, within a beam."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, Lanes, fill, store
from streamfuse.hmm.batch import Batch, graph_in
from streamfuse.hmm.gaussian import GAUSSIAN_ROWS, gaussian_scores, log_sum
from streamfuse.hmm.graph import Graph
from streamfuse.hmm.scorer import Fusion, Scorer, fuse
from streamfuse.limits import MAX_STREAMS

BEAM = 150.0
NEGLIGIBLE = 1e-7


class Visits(NamedTuple):
    """The posterior of each (frame, state) that has any. Frames are in falling order."""

    frames: Array
    states: Array
    posteriors: Array


def visits_of(path: Array) -> Visits:
    """Along a path of states. Frames with a negative state are left out."""
    frames = np.flatnonzero(path >= 0)[::-1].copy()
    return Visits(frames, path[frames].astype(np.int64), np.ones(len(frames)))


@helper
def _inflow(graph: Graph, transitions: Array, alpha: Array, node: int) -> float:
    total = 0.0
    for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
        total += alpha[graph.sources[arc]] * transitions[graph.transitions[arc]]
    return total


@helper
def _gaussian_score(fusion: Fusion, state: int, t: int, scratch: Array) -> Lanes:
    total = fill(0)
    for index in range(MAX_STREAMS):
        if fusion[index].weight:
            scorer = fusion[index]
            gaussian_scores(scorer, state, t, scratch)
            total += scorer.weight * log_sum(scratch, scorer.first[state + 1] - scorer.first[state])
    return total


@helper
def _forward(
    graph: Graph, transitions: Array, fusion: Fusion, start: int, alpha: Array, spans: Array,
    scores: Array, scored: Array, scratch: Array,
) -> float:  # fmt: skip
    """alpha[t, n] = density of frame t * sum over arcs of alpha[t - 1, source] * probability.

    Rows are scaled to stay in range, and spans[t] bounds the nodes within the beam.
    """
    emitting, frames, log_scale = len(graph.states), len(alpha) - 1, 0.0
    alpha[0, emitting], low, high = 1, 0, 1
    for t in range(frames + 1):
        now = alpha[t]
        if t:
            candidates = range(max(low - graph.reach, 0), min(high + graph.reach, emitting))
            best, top, low, high = -np.inf, 0.0, emitting, 0
            for node in candidates:
                inflow = _inflow(graph, transitions, alpha[t - 1], node)
                if inflow > math.exp(-BEAM) and graph.frames_to_end[node] <= frames - t:
                    state = graph.states[node]
                    if t >= scored[state] + WIDTH:
                        scored[state] = t
                        store(
                            scores, state, 0, _gaussian_score(fusion, state, start + t - 1, scratch)
                        )
                    now[node], low, high = inflow, min(low, node), node + 1
                    best = max(best, scores[state, t - scored[state]])
            alive, states = now[low:high], graph.states[low:high]
            for i in range(len(alive)):
                if alive[i]:
                    alive[i] *= math.exp(scores[states[i], t - scored[states[i]]] - best)
                    top = max(top, alive[i])
            spans[t, 0], spans[t, 1] = low, high
            if not top:
                return -np.inf
            for i in range(len(alive)):
                alive[i] *= 1 / top
            log_scale += best + math.log(top)
        for node in range(emitting + 1, len(now)):
            now[node] = _inflow(graph, transitions, now, node)
    return float(log_scale + np.log(alpha[frames, -1]))


@helper
def _hand_back(
    graph: Graph, transitions: Array, node: int, posterior: float, alpha: Array, gamma: Array,
    counts: Array,
) -> None:  # fmt: skip
    """Share a node's posterior among its sources by their inflow, which needs no densities."""
    share = posterior / _inflow(graph, transitions, alpha, node)
    for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
        source, transition = graph.sources[arc], graph.transitions[arc]
        flow = share * alpha[source] * transitions[transition]
        gamma[source] += flow
        counts[transition] += flow


@helper
def _backward(
    graph: Graph, transitions: Array, start: int, alpha: Array, spans: Array, gamma: Array,
    counts: Array, visits: Visits, count: int,
) -> int:  # fmt: skip
    """Adds to the first `count` visits from the last frame back, and returns their new number."""
    gamma[(len(alpha) - 1) & 1, -1] = 1
    for t in range(len(alpha) - 1, 0, -1):
        now, before = gamma[t & 1], gamma[(t - 1) & 1]
        for node in range(len(now) - 1, len(graph.states), -1):
            if now[node] > NEGLIGIBLE:
                _hand_back(graph, transitions, node, now[node], alpha[t], now, counts)
            now[node] = 0
        for node in range(spans[t, 0], spans[t, 1]):
            if now[node] > NEGLIGIBLE:
                _hand_back(graph, transitions, node, now[node], alpha[t - 1], before, counts)
                visits.frames[count], visits.states[count] = start + t - 1, graph.states[node]
                visits.posteriors[count], count = now[node], count + 1
            now[node] = 0
    return count


@helper
def _wipe(alpha: Array, spans: Array, emitting: int) -> None:
    """Only what was written: a long utterance's beam is a sliver of its matrix."""
    for t in range(len(alpha)):
        alpha[t, spans[t, 0] : spans[t, 1]] = 0
        alpha[t, emitting:] = 0


@kernel
def _with_room(visits: Visits, count: int, size: int) -> Visits:
    """The first `count` visits, in arrays of this size."""
    grown = Visits(np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size))
    for i in range(count):
        grown.frames[i], grown.states[i] = visits.frames[i], visits.states[i]
        grown.posteriors[i] = visits.posteriors[i]
    return grown


@kernel
def _forward_backward(
    batch: Batch, transitions: Array, fusion: Fusion, counts: Array, zeros: Array
) -> tuple[float, Array, Array, Array]:
    scores = np.empty((batch.graphs.states.max() + 1, WIDTH), np.float32)
    scratch = np.empty((GAUSSIAN_ROWS, WIDTH), np.float32)
    visits = Visits(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    total, count = 0.0, 0
    for index in range(len(batch.spans) - 1, -1, -1):
        graph, (start, frames) = graph_in(batch, index), batch.spans[index]
        alpha = zeros[: (frames + 1) * len(graph.frames_to_end)].reshape(frames + 1, -1)
        spans, scored = np.zeros((frames + 1, 2), np.uint32), np.full(len(scores), -WIDTH)
        score = _forward(graph, transitions, fusion, start, alpha, spans, scores, scored, scratch)
        if score > -np.inf:
            most = count + int(spans[:, 1].sum() - spans[:, 0].sum())
            if most > len(visits.frames):
                visits = _with_room(visits, count, 2 * most)
            gamma, total = np.zeros((2, alpha.shape[1])), total + score
            count = _backward(graph, transitions, start, alpha, spans, gamma, counts, visits, count)
        _wipe(alpha, spans, len(graph.states))
    return total, visits.frames[:count], visits.states[:count], visits.posteriors[:count]


def forward_backward(
    batch: Batch, transitions: Array, scorers: Sequence[Scorer], counts: Array
) -> tuple[float, Visits]:
    """Log likelihood and visits under Gaussian scorers, of the utterances that have a path.

    Adds expected transitions to `counts`.
    """
    total, *visits = _forward_backward(
        batch,
        transitions.reshape(-1),
        fuse(scorers),
        counts.reshape(-1),
        np.zeros(batch.most_cells),
    )
    return total, Visits(*visits)
