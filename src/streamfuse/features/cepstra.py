"""Cepstra from filter outputs, and their per-utterance normalisations."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import kernel
from streamfuse.features.filterbank import FILTERS
from streamfuse.features.framing import with_deltas

LIFTER = 22
FILTER_FLOOR = 1


def _dct(orders: list[int], filters: int) -> Array:
    """HTK's liftered DCT, (orders, filters)."""
    order = np.array(orders)[:, None]
    lifter = 1 + LIFTER / 2 * np.sin(np.pi * order / LIFTER)
    basis = np.sqrt(2 / filters) * np.cos(np.pi * order * (np.arange(filters) + 0.5) / filters)
    return np.asarray(lifter * basis, np.float32)


MFCC_DCT = _dct([*range(1, 13), 0], FILTERS)
FULLBAND_DCT = MFCC_DCT[:12]
SUBBAND_DCT = np.kron(np.eye(2, dtype=np.float32), _dct([*range(1, 7)], FILTERS // 2))


def log_outputs(outputs: Array) -> Array:
    return np.asarray(np.log(np.maximum(outputs, FILTER_FLOOR)))


def mfcc(outputs: Array) -> Array:
    """(frames, 39): c1 to c12 and c0, with deltas and accelerations."""
    return with_deltas(log_outputs(outputs) @ MFCC_DCT.T, 2)


def mfcc_with_energy(outputs: Array, energy: Array) -> Array:
    """(frames, 39): c1 to c12 and the log energy, with deltas and accelerations."""
    return with_deltas(np.column_stack([log_outputs(outputs) @ FULLBAND_DCT.T, energy]), 2)


def band_cepstra(outputs: Array) -> Array:
    """(frames, 48): Zhang's full-band stream, then the sub-band one, each with deltas."""
    logs = log_outputs(outputs)
    return np.hstack([with_deltas(logs @ dct.T) for dct in (FULLBAND_DCT, SUBBAND_DCT)])


def mean_normalised(frames: Array, columns: int = len(MFCC_DCT)) -> Array:
    """The first columns less their mean, which leaves the deltas as they are."""
    normalised = frames.copy()
    normalised[:, :columns] -= frames[:, :columns].mean(axis=0)
    return normalised


@kernel
def _arma(frames: Array) -> None:
    # In place: the two earlier taps are already smoothed.
    for t in range(2, len(frames) - 2):
        for i in range(frames.shape[1]):
            earlier = frames[t - 2, i] + frames[t - 1, i]
            frames[t, i] = (earlier + frames[t, i] + frames[t + 1, i] + frames[t + 2, i]) / 5


def mva(frames: Array) -> Array:
    """Mean and variance normalisation, then a five-tap ARMA smoother (Chen and Bilmes)."""
    normalised = (frames - frames.mean(axis=0)) / np.maximum(frames.std(axis=0), 1e-3)
    _arma(normalised)
    return np.asarray(normalised)
