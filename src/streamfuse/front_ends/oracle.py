"""The ratemap with each cell's true SNR."""

from streamfuse.arrays import Array
from streamfuse.errors import InputError
from streamfuse.features.ratemap import envelopes, local_snr_db
from streamfuse.front_ends import FrontEnd, Signal
from streamfuse.front_ends.ratemap import COLUMNS, laid_out


def compute(signal: Signal) -> Array:
    if signal.clean is None:
        raise InputError("An oracle mask needs the clean speech, so it runs only on mixtures.")
    noisy, speech, noise = (
        envelopes(samples, signal.rate)
        for samples in (signal.samples, signal.clean, signal.samples - signal.clean)
    )
    return laid_out(noisy, local_snr_db(speech**2, noise**2))


FRONT_END = FrontEnd(compute, {"ratemap": COLUMNS}, is_for_training=False, needs_clean=True)
