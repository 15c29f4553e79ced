"""The auditory ratemap, and the local SNR from which missing-data masks are cut."""

import math
from functools import cache

import numpy as np

from streamfuse.arrays import Array, for_kernel
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, Lanes, fill, load, sqrt, store
from streamfuse.features.framing import PCM_SCALE, frame_count, frame_sizes

CHANNELS = 32
LOWEST_HZ, HIGHEST_HZ = 50, 3850
SMOOTHING_S = 0.008
SNR_LIMIT_DB = 60


def centres_hz() -> Array:
    """Equally spaced in ERB-rate, which is linear in log(1 + 0.00437 f)."""
    ends = 1 + 0.00437 * np.array([LOWEST_HZ, HIGHEST_HZ])
    return np.asarray((np.geomspace(ends[0], ends[1], CHANNELS) - 1) / 0.00437)


@cache
def _poles(rate: int) -> Array:
    """(3, channels): each pole's real and imaginary part, and the gain for unit response."""
    bandwidth = 1.019 * 24.7 * (1 + 0.00437 * centres_hz())
    pole = np.exp(2 * np.pi * (1j * centres_hz() - bandwidth) / rate)
    gain = 2 * (1 - np.abs(pole)) ** 4 * PCM_SCALE
    return np.array([pole.real, pole.imag, gain], np.float32)


@helper
def _resonate(pole: Lanes, last: Lanes, new: Lanes) -> tuple[Lanes, Lanes]:
    """y = pole * y + x, on (real, imaginary) pairs."""
    real = new[0] + pole[0] * last[0] - pole[1] * last[1]
    return real, new[1] + pole[0] * last[1] + pole[1] * last[0]


@kernel
def _envelopes(samples: Array, ends: Array, poles: Array, decay: float) -> Array:
    """A fourth-order gammatone is four complex resonators; its modulus is the envelope."""
    frames = np.empty((len(ends), CHANNELS), np.float32)
    for channel in range(0, CHANNELS, WIDTH):
        pole = load(poles, 0, channel), load(poles, 1, channel)
        gain = load(poles, 2, channel)
        first = second = third = fourth = (fill(0), fill(0))
        smoothed, start = fill(0), 0
        for t in range(len(ends)):
            for sample in samples[start : ends[t]]:
                # Each stage takes the last sample's input, so that none waits for another.
                fourth = _resonate(pole, fourth, third)
                third = _resonate(pole, third, second)
                second = _resonate(pole, second, first)
                # The offset keeps digital silence out of slow subnormal numbers.
                first = _resonate(pole, first, (gain * sample, fill(1e-12)))
                envelope = sqrt(fourth[0] * fourth[0] + fourth[1] * fourth[1])
                smoothed = decay * smoothed + (1 - decay) * envelope
            store(frames, t, channel, smoothed)
            start = ends[t]
    return frames


def envelopes(samples: Array, rate: int) -> Array:
    """(frames, 32) smoothed gammatone envelopes, uncompressed, on the MFCCs' frames."""
    window, hop = frame_sizes(rate)
    # Read at a window's end: filter and smoother lag by about half a window.
    ends = window + hop * np.arange(frame_count(len(samples), rate))
    decay = math.exp(-1 / (SMOOTHING_S * rate))
    return _envelopes(for_kernel(samples), ends, _poles(rate), decay)


def local_snr_db(speech_power: Array, noise_power: Array) -> Array:
    bound = 10 ** (SNR_LIMIT_DB / 10)
    return np.asarray(10 * np.log10(np.clip(speech_power / (noise_power + 1e-9), 1 / bound, bound)))
