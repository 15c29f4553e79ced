"""Draw an experiment's figures and write its page."""

from streamfuse.arrays import Json
from streamfuse.report import figures
from streamfuse.report.examples import MASK_THRESHOLD_DB, examples
from streamfuse.report.gallery import gallery
from streamfuse.report.pages import with_tables, write_page
from streamfuse.results.reading import load_results
from streamfuse.steps.context import Context
from streamfuse.storage.files import atomically, read_json, write_json
from streamfuse.storage.store import Store


def run(job: Context, tables: str, clean: str, conditions: list[Json]) -> None:
    folder, about = job.output.parents[1], read_json(tables)
    utterances, captions = load_results(folder, "utterances"), {}
    with atomically(folder / "figures") as draft:
        draft.mkdir()
        for name, caption, figure in gallery(folder, about, utterances):
            captions[name] = caption
            figures.save(figure, draft / name, about["corpus"])
    with atomically(folder / "examples") as draft:
        studied = list(examples(draft, Store(clean), conditions, utterances))
    write_page(
        folder / "report.html", "experiment.html", about=with_tables(about), captions=captions,
        examples=studied, mask_threshold=MASK_THRESHOLD_DB,
    )  # fmt: skip
    write_json(job.output, {"key": job.key, "files": ["report.html", "figures", "examples"]})
