"""Write the index page, and gather the accuracies of the experiments asked for."""

from contextlib import suppress
from pathlib import Path

from streamfuse.report.pages import write_page
from streamfuse.results.overview import Overview
from streamfuse.storage.values import read_value
from streamfuse.studies import STUDIES


def run(
    overviews: list[Path], accuracy: Path, page: Path, headlines: Path, others: dict[str, str]
) -> None:
    """`others` has the overviews of experiments from earlier runs, with their digests."""
    asked, earlier = [read_value(path, Overview) for path in overviews], []
    for path in others:
        with suppress(OSError, ValueError):
            earlier += [
                each for each in [read_value(path, Overview)] if each.study in STUDIES.names
            ]
    files = [about.accuracy_csv.partition("\n") for about in asked]
    accuracy.write_text(files[0][0] + "\n" + "".join(rows for *_, rows in files), "utf-8")
    write_page(page, "index.html", asked=asked, earlier=earlier)
    results = overviews[0].parents[2]
    texts = [
        f"{about.name}: {about.table('headline').plain()}\n"
        + "\n".join([*about.caveats, *about.verdict_lines()])
        for about in asked
    ]
    places = ", ".join(f"{results / about.name}/" for about in asked)
    where = f"Open {results}/report.html. All figures are in {results}/accuracy.csv and {places}"
    headlines.write_text("\n\n".join([*texts, where]), "utf-8")
