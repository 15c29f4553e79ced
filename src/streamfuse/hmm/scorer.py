"""A scorer: all that a recursion needs to score one stream of one utterance."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.lane_math import across_lanes
from streamfuse.limits import MAX_STREAMS


class Kind(IntEnum):
    GAUSSIAN = 0
    REJECTION = 1
    SOFT_DECISION = 2
    HARD_MASK = 3
    SOFT_MASK = 4
    TABLE = 5


class Scorer(NamedTuple):
    """Each likelihood's module says what its arrays hold."""

    kind: int
    weight: float = 1.0
    rows: Array = np.empty((0, 0), np.float32)  # (values, frames) of the utterance
    first: Array = np.zeros(1, np.int64)  # as in Mixtures
    offsets: Array = np.empty(0, np.float32)  # (gaussians,)
    terms: Array = np.empty((0, 0, 0), np.float32)  # (gaussians, components, terms)
    extra: Array = np.empty((0, 0, 0), np.float32)

    def weighted(self, weight: float) -> "Scorer":
        return Scorer(self.kind, float(weight), *self[2:])

    def on(self, frames: Array) -> "Scorer":
        """This model, looking at (frames, values) of an utterance."""
        return Scorer(self.kind, self.weight, across_lanes(frames), *self[3:])


TABLE = Scorer(Kind.TABLE.value)  # its values are ready log scores, one per state
UNUSED = Scorer(Kind.TABLE.value, 0.0)
Fusion = tuple[Scorer, ...]


def fuse(scorers: Sequence[Scorer]) -> Fusion:
    """A weighted sum of log scores. Always one length, so that kernels compile once."""
    return (*scorers, *[UNUSED] * (MAX_STREAMS - len(scorers)))
