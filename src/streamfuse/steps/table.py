"""Publish one table as CSV, Markdown and LaTeX."""

from pathlib import Path

from streamfuse.results.overview import Overview
from streamfuse.storage.values import read_value


def run(overview: Path, csv: Path, markdown: Path, latex: Path, name: str) -> None:
    table = read_value(overview, Overview).table(name)
    for path, text in ((csv, table.csv()), (markdown, table.markdown()), (latex, table.latex())):
        path.write_text(text, "utf-8")
