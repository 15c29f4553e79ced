"""State posteriors over a graph, within a beam."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, fill, store
from streamfuse.hmm.graph import Graph
from streamfuse.hmm.likelihoods.gaussian import TILE, gaussian_scores, log_sum
from streamfuse.hmm.scorer import Fusion, Scorer, fuse
from streamfuse.limits import MAX_MIXTURES

BEAM = 150.0
NEGLIGIBLE = 1e-7


class Visits(NamedTuple):
    """The posterior of each (frame, state) that has any. Frames are in order, up or down."""

    frames: Array
    states: Array
    posteriors: Array


def visits_of(path: Array) -> Visits:
    return Visits(np.arange(len(path)), path.astype(np.int64), np.ones(len(path)))


@helper
def _inflow(graph: Graph, transitions: Array, alpha: Array, node: int) -> float:
    total = 0.0
    for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
        total += alpha[graph.sources[arc]] * transitions[graph.transitions[arc]]
    return total


@helper
def _forward(
    graph: Graph, transitions: Array, fusion: Fusion, alpha: Array, scores: Array, scored: Array,
    scratch: Array, alive: Array,
) -> float:  # fmt: skip
    """alpha[t, n] = density of frame t * sum over arcs of alpha[t - 1, source] * probability.

    Rows are scaled to keep them in range; the result is the log of the total.
    """
    emitting, frames, log_scale = len(graph.states), len(alpha) - 1, 0.0
    alpha[0, emitting] = 1
    for t in range(frames + 1):
        now, lane, count, best, top = alpha[t], (t - 1) % WIDTH, 0, -np.inf, 0.0
        for node in range(emitting if t else 0):
            inflow = _inflow(graph, transitions, alpha[t - 1], node)
            if inflow > math.exp(-BEAM) and graph.frames_to_end[node] <= frames - t:
                state = graph.states[node]
                if scored[state] != t - lane:
                    scored[state], total = t - lane, fill(0)
                    for scorer in fusion:
                        if scorer.weight:
                            gaussian_scores(scorer, state, t - 1 - lane, scratch)
                            size = scorer.first[state + 1] - scorer.first[state]
                            total += scorer.weight * log_sum(scratch, size)
                    store(scores, state, 0, total)
                now[node], alive[count], count = inflow, node, count + 1
                best = max(best, scores[state, lane])
        for node in alive[:count]:
            now[node] *= math.exp(scores[graph.states[node], lane] - best)
            top = max(top, now[node])
        for node in alive[:count]:
            now[node] *= 1 / top
        if t:
            log_scale += best + np.log(top)
        for node in range(emitting + 1, len(now)):
            now[node] = _inflow(graph, transitions, now, node)
    return float(log_scale + np.log(alpha[frames, -1]))


@helper
def _backward(graph: Graph, transitions: Array, alpha: Array, gamma: Array, counts: Array) -> int:
    """Share each node's posterior among its arcs by their inflow. Needs no densities."""
    emitting, visits = len(graph.states), 0
    gamma[-1, -1] = 1
    for t in range(len(alpha) - 1, -1, -1):
        for node in range(alpha.shape[1] - 1, -1, -1):
            if gamma[t, node] > NEGLIGIBLE:
                row = t - (node < emitting)
                visits += node < emitting
                share = gamma[t, node] / _inflow(graph, transitions, alpha[row], node)
                for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
                    source, transition = graph.sources[arc], graph.transitions[arc]
                    flow = share * alpha[row, source] * transitions[transition]
                    gamma[row, source] += flow
                    counts[transition] += flow
    return visits


@kernel
def _forward_backward(
    graph: Graph, transitions: Array, fusion: Fusion, frames: int, counts: Array
) -> tuple[float, Array, Array, Array]:
    alpha = np.zeros((frames + 1, len(graph.frames_to_end)))
    gamma = np.zeros_like(alpha)
    scores = np.empty((graph.states.max() + 1, WIDTH), np.float32)
    scratch = np.empty((2 * MAX_MIXTURES + TILE, WIDTH), np.float32)
    scored, alive = np.zeros(len(scores), np.int64), np.empty(len(graph.states), np.uint32)
    total = _forward(graph, transitions, fusion, alpha, scores, scored, scratch, alive)
    count = _backward(graph, transitions, alpha, gamma, counts) if total > -np.inf else 0
    times, states, posteriors = (
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count),
    )
    for t in range(frames):
        for node in range(len(graph.states)):
            if gamma[t + 1, node] > NEGLIGIBLE:
                count -= 1
                times[count], states[count] = t, graph.states[node]
                posteriors[count] = gamma[t + 1, node]
    return total, times, states, posteriors


def forward_backward(
    graph: Graph, transitions: Array, scorers: Sequence[Scorer], frames: int, counts: Array
) -> tuple[float, Visits]:
    """Log likelihood and visits under Gaussian scorers. Adds expected transitions to `counts`."""
    total, *visits = _forward_backward(
        graph, transitions.reshape(-1), fuse(scorers), frames, counts.reshape(-1)
    )
    return total, Visits(*visits)
