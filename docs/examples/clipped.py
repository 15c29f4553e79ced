"""A scorer: Gaussians in which no component can cost more than `limit` deviations."""

import numpy as np


def scores(frames, mixtures, limit):
    """Log scores, shaped (frames, states)."""
    squares = (frames[:, None] - mixtures.means) ** 2 / mixtures.variances
    cells = np.minimum(squares, limit**2) + np.log(2 * np.pi * mixtures.variances)
    gaussians = np.log(mixtures.weights) - 0.5 * cells.sum(axis=2)
    return np.logaddexp.reduceat(gaussians, mixtures.first[:-1], axis=1)
