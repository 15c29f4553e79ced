"""Zhang's two streams: full-band and sub-band cepstra."""

from streamfuse.arrays import Array
from streamfuse.features.cepstra import band_cepstra
from streamfuse.features.filterbank import filterbank
from streamfuse.front_ends import Columns, FrontEnd, Signal


def compute(signal: Signal) -> Array:
    return band_cepstra(filterbank(signal.samples, signal.rate))


FRONT_END = FrontEnd(
    compute,
    {"fullband": Columns(slice(0, 24)), "subband": Columns(slice(24, 48))},
    allows_subtraction=True,
)
