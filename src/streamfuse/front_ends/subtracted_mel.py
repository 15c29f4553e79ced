"""Zhang's two streams after subtraction on the mel filter outputs."""

from streamfuse.features.subtraction import on_mel_outputs
from streamfuse.front_ends.subtracted import subtracting

FRONT_END = subtracting(on_mel_outputs, floor=0.1)
