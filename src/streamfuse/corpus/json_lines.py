"""The rows of a JSON-lines manifest, such as NeMo's."""

import json
from contextlib import suppress

from streamfuse.corpus.columns import Column, Row, Table, columns_among, plain_name


def _values(line: str) -> dict[str, str] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(record := json.loads(line, parse_int=str, parse_float=str), dict):
            return {plain_name(key): v.strip() for key, v in record.items() if isinstance(v, str)}
    return None


def read_json_lines(lines: list[str]) -> Table:
    records = {number: _values(line) for number, line in enumerate(lines, 1) if line.strip()}
    names = columns_among({name: None for values in records.values() for name in values or {}})

    def row(line: int, values: dict[str, str] | None) -> Row:
        if values is None:
            return Row(line, {}, "it is not one whole JSON object")
        cells = {column: values[name] for column, name in names.items() if name in values}
        return Row(line, {c: cell for c, cell in cells.items() if cell or c is Column.TEXT})

    return Table(names, [row(*record) for record in records.items()])
