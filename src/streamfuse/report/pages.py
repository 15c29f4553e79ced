"""Rendering the HTML pages. Everything is escaped unless a template says otherwise."""

from pathlib import Path

import jinja2

from streamfuse.arrays import Json
from streamfuse.results.formats import Table
from streamfuse.storage.files import write_text

PAPERS = {
    "zhang": "Zhang, Feng, Ning and Ji: Noise Adaptive Stream Fusion Based on Feature Component "
    "Rejection for Robust Multi-Stream Speech Recognition",
    "joshi": "Joshi and Guan: Combination of Recognizers and Fusion of Features Approach to "
    "Missing Data ASR Under Non-Stationary Noise Conditions",
}


def with_tables(about: Json) -> Json:
    return about | {
        "paper": PAPERS[about["study"]],
        "tables": {t["name"]: Table(**t) for t in about["tables"]},
    }


def write_page(path: Path, template: str, **content: object) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("streamfuse.report"), autoescape=True,
        undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    write_text(path, environment.get_template(template).render(**content))
