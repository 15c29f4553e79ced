"""Digital silence: samples that stay at one value, give or take a 16-bit file's dither."""

import numpy as np

from streamfuse.arrays import Array, as_floats

DITHER = 2.01 / 32768
SHORTEST_S = 0.005  # a recorded signal can stay as still for less than this


def is_silent(samples: Array) -> bool:
    return all(np.ptp(as_floats(each)) <= DITHER for each in (samples[::256], samples))


def _leading_silence(samples: Array, rate: int) -> int:
    """In samples. It may rest at one value and then at another, as where DC was padded."""
    shortest, length = round(SHORTEST_S * rate), 0
    while len(start := as_floats(samples[length:][:shortest])) == shortest:
        if start.max() - start.min() > DITHER:
            break
        sounds = np.abs(as_floats(samples[length:]) - start[0]) > DITHER
        if not sounds.any():
            return len(samples)
        length += int(sounds.argmax())
    return length


def without_silent_edges(samples: Array, rate: int) -> Array:
    """Audio that is silent throughout stays whole."""
    rest = samples[_leading_silence(samples, rate) :]
    rest = rest[: len(rest) - _leading_silence(rest[::-1], rate)]
    return rest if len(rest) else samples
