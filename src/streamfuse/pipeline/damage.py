"""Discarding cached files that are no longer as their jobs wrote them, so that they are rebuilt."""

from collections.abc import Collection
from pathlib import Path

from streamfuse.pipeline.jobs import Job
from streamfuse.storage.files import audio_bytes, read_json
from streamfuse.storage.seals import is_intact


def _is_whole_download(record: Path) -> bool:
    try:
        recorded = read_json(record).get("bytes")
    except (ValueError, AttributeError):
        return False
    return recorded in (None, audio_bytes(record.parent))


def discard_damaged(jobs: Collection[Job]) -> None:
    for output in (Path(job.output) for job in jobs if not job.is_published):
        if output.exists() and not is_intact(output):
            output.unlink()
    # A download has too many files to look at on every run, so only when it is about to be read.
    waiting = [job for job in jobs if not Path(job.output).exists()]
    needed = {
        Path(first.output) for job in waiting for first in job.after if first.rule == "download"
    }
    for record in needed:
        if record.exists() and not _is_whole_download(record):
            record.unlink()
