"""A scorer: all that a recursion needs to score one stream of one utterance."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.lane_math import across_lanes
from streamfuse.limits import MAX_STREAMS


def kind_named(name: str) -> int:
    """The number by which a scorer names its kernel."""
    return zlib.crc32(name.encode())


GAUSSIAN_KIND, TABLE_KIND = kind_named("gaussian"), kind_named("table")


class Scorer(NamedTuple):
    """Each likelihood's module says what its arrays hold."""

    kind: int
    weight: float = 1.0
    rows: Array = np.empty((0, 0), np.float32)  # (values, frames) of the utterance
    first: Array = np.zeros(1, np.int64)  # as in Mixtures
    offsets: Array = np.empty(0, np.float32)  # (gaussians,)
    terms: Array = np.empty((0, 0, 0), np.float32)  # (gaussians, components, terms)
    extra: Array = np.empty((0, 0, 0), np.float32)
    is_soft: bool = False  # whether a mask among the rows lies between 0 and 1

    def weighted(self, weight: float) -> Scorer:
        return Scorer(self.kind, float(weight), *self[2:])

    def on(self, frames: Array) -> Scorer:
        """This model, looking at (frames, values) of an utterance."""
        return Scorer(self.kind, self.weight, across_lanes(frames), *self[3:])


class Kernel(NamedTuple):
    """Compiled code that scores one kind of scorer."""

    kind: int
    # (scorer, state, t, scores, spare): row m of `scores` gets the log score of the state's
    # Gaussian m, for 16 frames from t on. `spare` is for its own use.
    scores: Callable[[Scorer, int, int, Array, Array], None]
    # (scorer, frames): a cheap likeness for all states, if the exact scores are costly.
    rough_scores: Callable[[Scorer, Array], Array] | None = None


TABLE = Scorer(TABLE_KIND)  # its values are ready log scores, one per state
UNUSED = Scorer(TABLE_KIND, 0.0)
Fusion = tuple[Scorer, ...]


def fuse(scorers: Sequence[Scorer]) -> Fusion:
    """A weighted sum of log scores. Always one length, so that kernels compile once."""
    return (*scorers, *[UNUSED] * (MAX_STREAMS - len(scorers)))
