"""HTK's mel filter bank on the magnitude spectrum, 16 frames at a time."""

from functools import cache
from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array, for_kernel
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, Lanes, fill, load, sqrt, store
from streamfuse.features.framing import PCM_SCALE, frame_count, frame_sizes

FILTERS = 26
PREEMPHASIS = 0.97


class Analysis(NamedTuple):
    window: Array
    bit_reversed: Array  # where each pair of samples enters the FFT
    twiddles: Array  # (bins, 2): exp(-2 pi i k / size)
    upper_filter: Array  # each bin lies under this filter, counted from 1, and the one below
    upper_share: Array


def mel(hz: Array | float) -> Array:
    return np.asarray(1127 * np.log1p(np.divide(hz, 700)))


@cache
def edges_hz(rate: int) -> Array:
    """Zero, the filters' centres, and half the rate."""
    return np.asarray(700 * np.expm1(np.linspace(0, mel(rate / 2), FILTERS + 2) / 1127))


@cache
def _analysis(rate: int) -> Analysis:
    length, _ = frame_sizes(rate)
    bits = (length - 1).bit_length() - 1
    bins = np.arange(1 << bits)
    angle = -np.pi * bins / len(bins)
    position = mel(bins * rate / 2 / len(bins)) / mel(rate / 2) * (FILTERS + 1)
    return Analysis(
        (np.hamming(length) * PCM_SCALE).astype(np.float32),
        np.array([int(f"{k:0{bits}b}"[::-1], 2) for k in bins]),
        np.stack([np.cos(angle), np.sin(angle)], axis=1).astype(np.float32),
        position.astype(np.int64) + 1,
        (position % 1).astype(np.float32),
    )


@helper
def _rotated(real: Lanes, imaginary: Lanes, twiddles: Array, k: int) -> tuple[Lanes, Lanes]:
    cosine, sine = twiddles[k, 0], twiddles[k, 1]
    return real * cosine - imaginary * sine, real * sine + imaginary * cosine


@helper
def _fft(z: Array, twiddles: Array) -> None:
    """In place, from bit-reversed order. A row holds real parts, then imaginary parts."""
    size, span = len(z), 1
    while span < size:
        step = size // span
        for start in range(0, size, 2 * span):
            for k in range(span):
                a, b = start + k, start + k + span
                real, imaginary = _rotated(load(z, b, 0), load(z, b, WIDTH), twiddles, k * step)
                for column, turned in ((0, real), (WIDTH, imaginary)):
                    kept = load(z, a, column)
                    store(z, a, column, kept + turned)
                    store(z, b, column, kept - turned)
        span *= 2


@helper
def _magnitude(z: Array, twiddles: Array, k: int) -> Lanes:
    """Bin k of a real signal whose even and odd samples were transformed as one complex one."""
    a, b = load(z, k, 0), load(z, k, WIDTH)
    c, d = load(z, len(z) - k, 0), load(z, len(z) - k, WIDTH)
    real, imaginary = _rotated(b + d, c - a, twiddles, k)
    real, imaginary = real + a + c, imaginary + b - d
    return 0.5 * sqrt(real * real + imaginary * imaginary)


@kernel
def _filterbank(samples: Array, count: int, hop: int, analysis: Analysis) -> Array:
    window, bit_reversed, twiddles, upper_filter, upper_share = analysis
    filters = upper_filter.max() - 1
    outputs = np.empty((count, filters), np.float32)
    # Column t starts at frame t, so one row holds the same sample of neighbouring frames.
    folded = np.empty((hop, WIDTH + len(window) // hop), np.float32)
    z = np.empty((len(twiddles), 2 * WIDTH), np.float32)
    sums = np.empty((filters + 2, WIDTH), np.float32)
    for block in range(0, count, WIDTH):
        for column in range(folded.shape[1]):
            piece = samples[(block + column) * hop :][:hop]
            for row in range(len(piece)):
                folded[row, column] = piece[row]
            for row in range(len(piece), hop):
                folded[row, column] = 0
        previous, row, column = load(folded, 0, 0), 0, 0
        for n in range(2 * len(z)):
            value = fill(0)
            if n < len(window):
                sample = load(folded, row, column)
                value, previous = (sample - PREEMPHASIS * previous) * window[n], sample
                row, column = (row + 1, column) if row + 1 < hop else (0, column + 1)
            store(z, bit_reversed[n >> 1], (n & 1) * WIDTH, value)
        _fft(z, twiddles)
        sums[:] = 0
        for k in range(1, len(z)):
            size, upper = _magnitude(z, twiddles, k), upper_filter[k]
            store(sums, upper, 0, load(sums, upper, 0) + size * upper_share[k])
            store(sums, upper - 1, 0, load(sums, upper - 1, 0) + size * (1 - upper_share[k]))
        for lane in range(min(WIDTH, count - block)):
            for channel in range(filters):
                outputs[block + lane, channel] = sums[channel + 1, lane]
    return outputs


def _analysed(samples: Array, rate: int, analysis: Analysis) -> Array:
    samples = for_kernel(samples)
    return _filterbank(samples, frame_count(len(samples), rate), frame_sizes(rate)[1], analysis)


def filterbank(samples: Array, rate: int) -> Array:
    """(frames, 26) linear filter outputs on the 16-bit scale."""
    return _analysed(samples, rate, _analysis(rate))


def spectrum(samples: Array, rate: int) -> Array:
    """(frames, bins) magnitudes from bin 1 on. It is a filter bank with one bin in each filter."""
    analysis = _analysis(rate)
    bins = np.arange(len(analysis.twiddles))
    one_each = analysis._replace(upper_filter=bins + 1, upper_share=np.zeros(len(bins), np.float32))
    return _analysed(samples, rate, one_each)


@cache
def mel_weights(rate: int) -> Array:
    """(bins, 26), which turn `spectrum` into `filterbank`."""
    *_, upper_filter, upper_share = _analysis(rate)
    weights, bins = np.zeros((len(upper_filter), FILTERS + 2), np.float32), range(len(upper_filter))
    weights[bins, upper_filter], weights[bins, upper_filter - 1] = upper_share, 1 - upper_share
    return weights[1:, 1:-1].copy()
