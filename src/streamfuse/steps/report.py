"""Write an experiment's page."""

from pathlib import Path

from streamfuse.report.contents import MASK_THRESHOLD_DB, examples_of, figure_captions
from streamfuse.report.pages import write_page
from streamfuse.results.overview import Overview
from streamfuse.results.scores import Scores
from streamfuse.storage.values import read_value


def run(scores: Path, overview: Path, page: Path) -> None:
    found = read_value(scores, Scores)
    write_page(
        page,
        "experiment.html",
        about=read_value(overview, Overview),
        captions=figure_captions(found.experiment),
        examples=examples_of(found),
        mask_threshold=MASK_THRESHOLD_DB,
    )
