"""Publish one recogniser. Jobs go on reading the cache's copy, which users leave alone."""

import shutil
from pathlib import Path


def run(recogniser: Path, model: Path) -> None:
    shutil.copyfile(recogniser, model)
