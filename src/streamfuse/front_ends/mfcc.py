"""HTK's MFCC_0_D_A."""

from streamfuse.arrays import Array
from streamfuse.features.cepstra import mfcc
from streamfuse.features.filterbank import filterbank
from streamfuse.front_ends import Columns, FrontEnd, Signal


def compute(signal: Signal) -> Array:
    return mfcc(filterbank(signal.samples, signal.rate))


FRONT_END = FrontEnd(compute, {"mfcc": Columns()})
