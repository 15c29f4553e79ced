"""Several utterances with their graphs, packed for one call of a kernel.

A call for each utterance would spend a quarter of training in Python, where threads take turns.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import kernel
from streamfuse.hmm.graph import Graph


class Batch(NamedTuple):
    spans: Array  # (utterances, 2): each one's first frame and length
    graphs: Graph  # the graphs' arrays, end to end
    starts: Array  # (utterances + 1, arrays)
    most_cells: int  # in any utterance's matrix of frames by nodes


def batch_of(graphs: Sequence[Graph], spans: Sequence[tuple[int, int]]) -> Batch:
    """At least one graph, and the spans in rising order."""
    states, first_arc, sources, transitions, words, frames_to_end, reaches = zip(
        *graphs, strict=True
    )
    arrays = states, first_arc, sources, transitions, words, frames_to_end
    starts = np.cumsum([[0, *map(len, each)] for each in arrays], axis=1).T.copy()
    joined = Graph._make([*map(np.concatenate, arrays), max(reaches)])
    pairs = zip(spans, frames_to_end, strict=True)
    most_cells = max((frames + 1) * len(nodes) for (_, frames), nodes in pairs)
    return Batch(np.array(spans, np.int64), joined, starts, most_cells)


@kernel
def graph_in(batch: Batch, index: int) -> Graph:
    joined, start, stop = batch.graphs, batch.starts[index], batch.starts[index + 1]
    return Graph(
        joined.states[start[0] : stop[0]],
        joined.first_arc[start[1] : stop[1]],
        joined.sources[start[2] : stop[2]],
        joined.transitions[start[3] : stop[3]],
        joined.words[start[4] : stop[4]],
        joined.frames_to_end[start[5] : stop[5]],
        joined.reach,
    )
