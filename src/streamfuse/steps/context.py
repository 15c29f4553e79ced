"""What every step is given beside its own arguments."""

from pathlib import Path
from typing import NamedTuple


class Context(NamedTuple):
    output: Path
    key: str
    threads: int
