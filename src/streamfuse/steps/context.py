"""What every step is given beside its own arguments, and the marks in its log."""

from pathlib import Path
from typing import NamedTuple

ERROR_MARK, TIMING_MARK = "Error: ", "Timing: "


class Context(NamedTuple):
    output: Path
    key: str
    threads: int
