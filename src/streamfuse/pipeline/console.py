"""A progress bar and plain failures in place of Snakemake's log, which goes to a file."""

import logging
import shutil
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from streamfuse.storage.logs import ERROR_MARK

LOG_TAIL_LINES = 12


def cause_of_failure(log: Path) -> str:
    text = log.read_text(errors="replace").strip() if log.exists() else ""
    if shutil.disk_usage(".").free < 1 << 20:
        return "The disk is full. Free some space and run the same command again."
    if (start := f"\n{text}".rfind(f"\n{ERROR_MARK}")) >= 0:
        return text[start:].removeprefix(ERROR_MARK)
    if "Traceback" in text:
        return "\n".join(text.splitlines()[-LOG_TAIL_LINES:])
    return "It left no message. It may have been stopped, or have run out of memory or time."


class Console(logging.Filter):
    """Watches Snakemake's log records. It is a filter because Snakemake removes handlers."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self.stream = stream
        self.errors: list[str] = []
        self.bar: Any = None
        self._failed_logs: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        fields = vars(record)
        event = getattr(fields.get("event"), "value", None)
        if event == "run_info" and "stats" in fields and self.bar is None:
            # In a file, one line now and then is enough.
            pause = 0.1 if self.stream.isatty() else 10
            self.bar = tqdm(
                total=fields["stats"]["total"],
                file=self.stream,
                unit="job",
                mininterval=pause,
                bar_format="{desc:<32} {percentage:3.0f}%|{bar:25}| {n}/{total} jobs, {elapsed}",
            )
        elif event == "job_info" and self.bar is not None:
            place = dict(fields["wildcards"]).get("experiment", "")
            stage = f"{place} {fields['rule_name']}".strip()
            self.bar.set_description_str(stage, refresh=self.stream.isatty())
        elif event == "progress" and self.bar is not None:
            self.bar.update(fields["done"] - self.bar.n)
        elif event == "job_error" and (log := fields["log"][0]) not in self._failed_logs:
            self._failed_logs.add(log)
            cause, logs = cause_of_failure(Path(log)), ", ".join(fields["log"])
            self.errors.append(f"{fields['rule_name']} failed: {cause}\nLog: {logs}")
        elif record.levelno >= logging.ERROR and not self._failed_logs and event != "group_error":
            self.errors.append(record.getMessage())
        return True

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
