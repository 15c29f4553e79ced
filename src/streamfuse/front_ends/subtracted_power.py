"""Zhang's two streams after textbook power subtraction."""

from streamfuse.features.subtraction import on_power_spectrum
from streamfuse.front_ends.subtracted import subtracting

FRONT_END = subtracting(on_power_spectrum, floor=0.01)
