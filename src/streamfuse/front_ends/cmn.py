"""MFCCs less their mean over the utterance."""

from streamfuse.arrays import Array
from streamfuse.features.cepstra import mean_normalised, mfcc
from streamfuse.features.filterbank import filterbank
from streamfuse.front_ends import Columns, FrontEnd, Signal


def compute(signal: Signal) -> Array:
    return mean_normalised(mfcc(filterbank(signal.samples, signal.rate)))


FRONT_END = FrontEnd(compute, {"cmn": Columns()})
