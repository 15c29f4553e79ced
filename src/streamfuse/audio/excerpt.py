"""Which part of a file to read, and whether the file holds it."""

import math
from typing import NamedTuple

from streamfuse.errors import InputError

CUT_SHORT = "the file is cut short: it is smaller than its header says"
UNKNOWN_SIZE = 0x7E000000  # programs that write to a pipe declare more bytes than this
OVERSHOOT_S = 0.5  # segments' ends are often rounded up. Kaldi allows as much
Span = tuple[float, float] | None  # in seconds; an infinite end is the file's


class Excerpt(NamedTuple):
    span_s: Span
    max_s: float

    def bounds(self, rate: int, length: int) -> tuple[int, int]:
        """The first sample and the one after the last, in a file of `length` samples."""
        start_s, stop_s = self.span_s or (0, math.inf)
        start, stop = round(start_s * rate), round(min(stop_s * rate, length))
        if self.span_s and (start >= stop or OVERSHOOT_S < stop_s - stop / rate < math.inf):
            raise InputError(f"it ends before the segment {start_s:g} to {stop_s:g} s does")
        if stop - start > self.max_s * rate:
            raise InputError(f"it lasts {(stop - start) / rate:.0f} s; the limit is {self.max_s} s")
        return start, stop
