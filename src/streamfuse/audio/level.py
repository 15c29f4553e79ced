"""Active speech level: ITU-T P.56, method B."""

import math

import numpy as np

from streamfuse.arrays import Array, for_kernel
from streamfuse.audio.silence import without_silent_edges
from streamfuse.compute.jit import kernel
from streamfuse.compute.lanes import WIDTH, fill, if_less, load, store

TIME_CONSTANT_S = 0.03
HANGOVER_S = 0.2
MARGIN_DB = 15.9
# Without a tail, the hangover would make the level depend on how tightly a file is cut.
TAIL_S = 0.5


@kernel
def _active_samples(samples: Array, rate: int, thresholds: Array) -> Array:
    """For each threshold, how long the envelope is above it or was within the hangover."""
    decay = math.exp(-1 / (rate * TIME_CONSTANT_S))
    hangover = round(rate * HANGOVER_S)
    threshold, count, since = load(thresholds, 0, 0), fill(0), fill(hangover)
    smoothed = envelope = 1e-30
    for n in range(len(samples) + round(rate * TAIL_S)):
        size = abs(samples[n]) if n < len(samples) else 0.0
        smoothed = decay * smoothed + (1 - decay) * size
        envelope = decay * envelope + (1 - decay) * smoothed
        since = if_less(envelope, threshold, since + 1, 0)
        count += if_less(hangover, since, 0, 1)
    counts = np.empty_like(thresholds)
    store(counts, 0, 0, count)
    return counts


def active_level(samples: Array, rate: int) -> float:
    """The RMS of speech while it is active, without any DC; 0 for digital silence."""
    samples = without_silent_edges(samples, rate)  # which need not share the speech's DC
    samples = for_kernel(samples - samples.mean(dtype=np.float64).astype(samples.dtype))
    energy = float(np.square(samples).sum(dtype=np.float64))
    if energy == 0:
        return 0.0
    # The standard's ladder of powers of two, slid to this signal so that any scale works.
    top = math.ceil(math.log2(np.abs(samples).max()))
    thresholds = np.exp2(np.arange(top - WIDTH, top, dtype=np.float32))
    counts = _active_samples(samples, rate, thresholds[None])[0]
    level_db = 10 * np.log10(energy / np.maximum(counts, 1, dtype=np.float64))
    excess = (level_db - 20 * np.log10(thresholds) - MARGIN_DB)[counts > 0]
    # Clicks never come within the margin; the closest threshold then stands in.
    above = int(np.argmax(excess <= 0) if (excess <= 0).any() else np.argmin(excess))
    around = [above, max(above - 1, 0)]
    return float(10 ** (np.interp(0, excess[around], level_db[around]) / 20))
