"""Linear mel filter outputs, from which the network makes its input."""

from streamfuse.arrays import Array
from streamfuse.features.filterbank import filterbank
from streamfuse.front_ends import Columns, FrontEnd, Signal


def compute(signal: Signal) -> Array:
    return filterbank(signal.samples, signal.rate)


FRONT_END = FrontEnd(compute, {"network": Columns()})
