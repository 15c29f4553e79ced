"""The columns of a corpus's table, under the names that other toolkits give them."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

UNIT = "(?:_(?:time|s|secs?|seconds|ms|samples?))*"


class Column(Enum):
    """Patterns of each column's names. If a table has several, the earliest here is used."""

    PATH = "path audio_filepath audio_path file_?path file_?name wav_filename file wav audio"
    TEXT = "text transcript transcription sentence words wrd"
    SPEAKER = "speaker speaker_?id client_id spk_id spk talker"
    SPLIT = "split subset partition"
    START = f"(?:offset|start|begin){UNIT}"
    STOP = f"(?:stop|end){UNIT}"
    DURATION = f"duration{UNIT}"
    CHANNEL = "channel"


class Row(NamedTuple):
    line: int
    cells: dict[Column, str]  # only those that are filled, but an empty text may be stated
    problem: str = ""


class Table(NamedTuple):
    names: dict[Column, str]  # as `plain_name` spells them
    rows: list[Row]


def plain_name(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", name.lower()))


def columns_among(names: Iterable[str]) -> dict[Column, str]:
    """Which of these plain names stands for each column."""
    names = list(names)
    matches = (
        (column, name)
        for column in Column
        for pattern in column.value.split()
        for name in names
        if re.fullmatch(pattern, name)
    )
    return dict(reversed(list(matches)))
