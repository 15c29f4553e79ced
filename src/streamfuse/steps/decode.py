"""Recognise one test condition with one method."""

from pathlib import Path

from streamfuse.methods.recogniser import Recogniser
from streamfuse.storage.store import Store, side_by_side
from streamfuse.storage.values import write_value


def run(recogniser: Path, features: list[Path], words: Path) -> None:
    loaded = Recogniser.load(recogniser, trust=True)
    paths = map(loaded.decode, side_by_side([*map(Store, features)]))
    write_value(words, [" ".join(loaded.words(path)) for path in paths])
