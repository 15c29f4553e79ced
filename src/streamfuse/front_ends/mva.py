"""MFCCs normalised in mean and variance, and smoothed."""

from streamfuse.arrays import Array
from streamfuse.features.cepstra import mfcc, mva
from streamfuse.features.filterbank import filterbank
from streamfuse.front_ends import Columns, FrontEnd, Signal


def compute(signal: Signal) -> Array:
    return mva(mfcc(filterbank(signal.samples, signal.rate)))


FRONT_END = FrontEnd(compute, {"mva": Columns()})
