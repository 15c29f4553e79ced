"""Draw one figure."""

from pathlib import Path

from streamfuse.report import figures
from streamfuse.report.gallery import Gallery
from streamfuse.results.description import corpus_name
from streamfuse.results.scores import Scores
from streamfuse.storage.values import read_value


def run(scores: Path, rejection: Path | None, svg: Path, pdf: Path, name: str) -> None:
    found = read_value(scores, Scores)
    figures.save(Gallery(found, rejection).draw(name), svg, pdf, corpus_name(found))
