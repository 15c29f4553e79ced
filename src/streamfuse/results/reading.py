"""Reading published results back."""

from pathlib import Path

import pandas as pd

from streamfuse.errors import InputError

TEXT_COLUMNS = [
    "experiment",
    "utterance",
    "speaker",
    "method",
    "noise",
    "snr",
    "reference",
    "hypothesis",
    "reading",
]


def load_results(folder: Path | str = "results", table: str = "accuracy") -> pd.DataFrame:
    """`table` is accuracy, runs, utterances, rankings or tuned. `snr` is text: it may be clean."""
    path = Path(folder) / f"{table}.csv"
    if not path.is_file():
        raise InputError(f"There is no {path}. Has that experiment been run?")
    frame = pd.read_csv(
        path,
        dtype=dict.fromkeys(TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values={"published": "", "accuracy": ""},
    )
    for column in frame.columns.intersection(TEXT_COLUMNS):
        frame[column] = frame[column].str.removeprefix("'")
    return frame
