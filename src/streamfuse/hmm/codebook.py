"""p(O2 | U1) of Joshi's equation 3 as a table: how often each state meets each codeword."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array

CODEWORDS, FLOOR, PASSES = 256, 1e-4, 20


def _nearest(points: Array, centres: Array) -> Array:
    return np.asarray((np.square(centres).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1))


class Codebook(NamedTuple):
    mean: Array
    deviation: Array
    centres: Array  # (codewords, components), of standardised frames
    log_shares: Array  # (codewords, states)

    def codewords(self, frames: Array) -> Array:
        return _nearest((frames - self.mean) / self.deviation, self.centres)

    def scores(self, frames: Array) -> Array:
        """(frames, states)"""
        return np.asarray(self.log_shares[self.codewords(frames)])


def fit_codebook(
    sample: Array, aligned: Iterable[tuple[Array, Array]], states: int, random: np.random.Generator
) -> Codebook:
    """k-means on a sample of frames. Then all utterances' frames are counted, by their states."""
    from scipy.cluster.vq import kmeans2  # slow to load, and decoding does not need it

    mean, deviation = sample.mean(axis=0), np.maximum(sample.std(axis=0), 1e-6)
    with warnings.catch_warnings(action="ignore"):  # of an empty cluster, which does no harm
        size, points = min(CODEWORDS, len(sample)), (sample - mean) / deviation
        centres = kmeans2(points, size, PASSES, minit="points", rng=random)[0]
    counts = np.zeros((size, states))
    book = Codebook(mean, deviation, centres, counts)
    for frames, path in aligned:
        np.add.at(counts, (book.codewords(frames), path), 1)
    shares = np.maximum(counts / np.maximum(counts.sum(axis=0), 1), FLOOR)
    return book._replace(log_shares=np.log(shares, dtype=np.float32))
