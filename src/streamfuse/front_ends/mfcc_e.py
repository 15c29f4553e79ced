"""HTK's MFCC_E_D_A."""

from streamfuse.arrays import Array
from streamfuse.features.cepstra import mfcc_with_energy
from streamfuse.features.energy import log_energy
from streamfuse.features.filterbank import filterbank
from streamfuse.front_ends import Columns, FrontEnd, Signal


def compute(signal: Signal) -> Array:
    samples, rate = signal.samples, signal.rate
    return mfcc_with_energy(filterbank(samples, rate), log_energy(samples, rate))


FRONT_END = FrontEnd(compute, {"mfcc-e": Columns()})
