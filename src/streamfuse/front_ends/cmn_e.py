"""HTK's MFCC_E_D_A_Z: c1 to c12 less their mean over the utterance, and the energy as it is."""

from streamfuse.arrays import Array
from streamfuse.features.cepstra import FULLBAND_DCT, mean_normalised
from streamfuse.front_ends import Columns, FrontEnd, Signal, mfcc_e


def compute(signal: Signal) -> Array:
    return mean_normalised(mfcc_e.compute(signal), len(FULLBAND_DCT))


FRONT_END = FrontEnd(compute, {"cmn-e": Columns()})
