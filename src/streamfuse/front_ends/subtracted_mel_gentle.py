"""Zhang's two streams after mel subtraction with a high floor."""

from streamfuse.features.subtraction import on_mel_outputs
from streamfuse.front_ends.subtracted import subtracting

FRONT_END = subtracting(on_mel_outputs, floor=0.3)
