"""Zhang's two streams after mel subtraction with a tuned floor, and the distortion left in them."""

from streamfuse.arrays import Array
from streamfuse.features.subtraction import Subtraction, cepstra_and_distortion, on_mel_outputs
from streamfuse.front_ends import Columns, FrontEnd, Signal

MODELS = {
    "fullband": Columns(slice(0, 24), distortion=slice(48, 72)),
    "subband": Columns(slice(24, 48), distortion=slice(72, 96)),
}


def subtracting(subtraction: Subtraction, floor: float | None) -> FrontEnd:
    """Without a floor of its own, it takes the one that was tuned."""

    def compute(signal: Signal) -> Array:
        outputs = subtraction(signal.samples, signal.rate, floor or signal.floor)
        return cepstra_and_distortion(outputs)

    return FrontEnd(compute, MODELS, is_for_training=False, needs_floor=floor is None)


FRONT_END = subtracting(on_mel_outputs, floor=None)
