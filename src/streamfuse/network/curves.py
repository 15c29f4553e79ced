"""Smooth random curves over time and frequency, and resampling along either."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.filterbank import FILTERS, edges_hz

CHANNELS = np.arange(FILTERS, dtype=np.float32)
_ORDERS = np.arange(1, 9)[:, None]
RIPPLES = np.cos(np.pi * _ORDERS * (CHANNELS + 0.5) / FILTERS) / _ORDERS
NEPERS_A_DB = np.log(10) / 20


def interpolated(rows: Array, at: Array) -> Array:
    """Rows at fractional indices, held at the ends."""
    at = np.minimum(np.maximum(at, 0), len(rows) - 1)
    below = at.astype(int)
    share = (at - below).astype(np.float32)[:, None]
    return np.asarray(
        rows[below] * (1 - share) + rows[np.minimum(below + 1, len(rows) - 1)] * share
    )


def warped(logs: Array, rate: int, log_factor: float, bends: Array | float = 0) -> Array:
    """Log filter outputs as from a vocal tract of another length."""
    centres = edges_hz(rate)[1:-1]
    return interpolated(
        logs.T, np.interp(centres * np.exp(log_factor), centres, CHANNELS) + bends
    ).T


def ripple(random: np.random.Generator, spread: float) -> Array:
    """(26,): smooth across the filters."""
    return np.asarray(random.normal(0, spread, len(RIPPLES)) @ RIPPLES, np.float32)


def colour(random: np.random.Generator, db: float) -> Array:
    return ripple(random, db * NEPERS_A_DB)


def wander(random: np.random.Generator, frames: int, period: float, count: int = 1) -> Array:
    """(frames, count): of about unit spread, turning about once a period."""
    knots = random.standard_normal((int(frames / period) + 3, count), np.float32)
    return interpolated(knots, np.arange(frames) / period + random.random())
