"""Rendering the HTML pages. Everything is escaped unless a template says otherwise."""

from pathlib import Path

import jinja2

from streamfuse.studies import STUDIES


def write_page(path: Path, template: str, **content: object) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_suffix("")), autoescape=True,
        undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    path.write_text(environment.get_template(template).render(studies=STUDIES, **content), "utf-8")
