"""A progress bar and plain failures in place of Snakemake's log, which goes to a file."""

import logging
import re
import shutil
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from streamfuse.errors import DISK_FULL, ERROR_MARK

LOG_TAIL_LINES = 12
FULL_BELOW_BYTES = 1 << 20
UNKNOWN_TARGET = re.compile(r"No rule to produce (.*) \(if you use")
TARGETS = (
    "A target is all, open, papers, or a path such as results/NAME/accuracy.csv. "
    "To run one experiment, give --config run=NAME."
)


def cause_of_failure(log: Path) -> str:
    text = log.read_text(errors="replace").strip() if log.exists() else ""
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
        self.bar: Any = None
        self._is_stopped = False
        self._snakemake_errors: list[str] = []
        self._job_logs: dict[str, str] = {}  # the first log to show each cause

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
        elif event == "job_error":
            cause = f"{fields['rule_name']} failed: {cause_of_failure(Path(fields['log'][0]))}"
            self._job_logs.setdefault(cause, ", ".join(fields["log"]))
        elif record.getMessage().startswith("Terminating processes on user request"):
            self._is_stopped = True
        elif record.levelno >= logging.ERROR and event != "group_error":
            self._snakemake_errors.append(record.getMessage())
        return True

    def failure(self, snakemake_log: Path) -> str:
        """Where a job failed, Snakemake's own errors only repeat that, with a traceback."""
        if self._is_stopped:
            return "Stopped. Run the same command to go on."
        if unknown := UNKNOWN_TARGET.search("\n".join(self._snakemake_errors)):
            return f"There is no rule or result {unknown[1]}. {TARGETS}"
        causes = [f"{cause}\nLog: {log}" for cause, log in self._job_logs.items()]
        text = "\n".join(causes or [*self._snakemake_errors, f"Snakemake's log: {snakemake_log}"])
        is_full = shutil.disk_usage(".").free < FULL_BELOW_BYTES  # a log may then be empty
        return DISK_FULL if is_full or DISK_FULL in text else text

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
