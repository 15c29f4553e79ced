"""Write the index page, and gather the accuracies of the experiments asked for."""

from pathlib import Path

from streamfuse.report.pages import with_tables, write_page
from streamfuse.steps.context import Context
from streamfuse.storage.files import read_json, write_json, write_text


def run(job: Context, reports: list[str], others: dict[str, str]) -> None:
    results = job.output.parents[1]
    asked = [Path(report).parents[1] for report in reports]
    records = [
        folder / "cache" / "tables.json" for folder in [*asked, *map(results.joinpath, others)]
    ]
    experiments = [with_tables(read_json(path)) for path in records if path.exists()]
    files = [(folder / "accuracy.csv").read_text("utf-8").partition("\n") for folder in asked]
    write_text(results / "accuracy.csv", files[0][0] + "\n" + "".join(rows for *_, rows in files))
    write_page(
        results / "report.html",
        "index.html",
        experiments=experiments,
        asked=[f.name for f in asked],
    )
    headlines = [
        "\n".join([f"{about['name']}: {about['tables']['headline'].plain()}", *about["caveats"]])
        for about in experiments[: len(asked)]
    ]
    places = ", ".join(f"{folder}/" for folder in asked)
    where = f"Open {results}/report.html. All figures are in {results}/accuracy.csv and {places}"
    record = {"key": job.key, "files": ["accuracy.csv", "report.html"]}
    write_json(job.output, record | {"headlines": "\n\n".join([*headlines, where])})
