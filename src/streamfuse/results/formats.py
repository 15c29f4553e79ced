"""Tables as CSV, Markdown and LaTeX, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tabulate import tabulate

FORMULA_START = ("=", "+", "-", "@", "\t", "\r", "'")
NUMBER = re.compile(r"-?\d+(\.\d+)?")
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
LATEX |= {character: f"\\{character}" for character in "&%$#_{}"}
PUBLISHED = " published"


def _csv_cell(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, float):
        return f"{value:z.2f}"
    text = "" if value is None else str(value)
    return f"'{text}" if text.startswith(FORMULA_START) and not NUMBER.fullmatch(text) else text


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))


def _latex_text(text: str) -> str:
    return text.translate(str.maketrans(LATEX))


def _shown(value: Any) -> str:
    return f"{value:z.1f}" if isinstance(value, float) else "" if value is None else str(value)


@dataclass
class Table:
    """A column named `X published` is shown in brackets within column X."""

    name: str
    title: str
    rows: list[dict[str, Any]]
    note: str = ""

    def cells(self) -> list[list[str]]:
        header = [column for column in self.rows[0] if not column.endswith(PUBLISHED)]

        def cell(row: dict[str, Any], column: str) -> str:
            published = row.get(column + PUBLISHED)
            return _shown(row[column]) + ("" if published is None else f" ({_shown(published)})")

        return [header, *([cell(row, column) for column in header] for row in self.rows)]

    def csv(self) -> str:
        return as_csv([list(self.rows[0]), *(list(row.values()) for row in self.rows)])

    def plain(self) -> str:
        header, *body = self.cells()
        return f"{self.title}\n{tabulate(body, header, disable_numparse=True)}\n{self.note}".strip()

    def markdown(self) -> str:
        header, *body = ([markdown_text(cell) for cell in row] for row in self.cells())
        table = tabulate(body, header, "github", disable_numparse=True)
        return (
            f"**{markdown_text(self.title)}**\n\n{table}\n\n{markdown_text(self.note)}".strip()
            + "\n"
        )

    def latex(self) -> str:
        header, *body = (" & ".join(map(_latex_text, row)) + r" \\" for row in self.cells())
        lines = [
            r"\begin{table}\centering",
            rf"\caption{{{_latex_text(f'{self.title}. {self.note}'.strip())}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.cells()[0]) - 1)}}}\hline",
            rf"{header}\hline",
            *body,
            r"\hline\end{tabular}\end{table}",
        ]
        return "\n".join(lines) + "\n"
