"""Draw one claim's effect under each reading."""

from pathlib import Path

from streamfuse.report import figures
from streamfuse.report.claim_figure import effects_by_reading
from streamfuse.results.overview import Overview
from streamfuse.storage.values import read_value


def run(overview: Path, svg: Path, pdf: Path, name: str) -> None:
    about = read_value(overview, Overview)
    [claim] = [each for each in about.claims if each.name == name]
    rows = [row for row in about.table("effects").rows if row["claim"] == claim.text]
    figures.save(effects_by_reading(claim, rows), svg, pdf, about.corpus)
