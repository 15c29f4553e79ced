"""Telling Snakemake which jobs are stale, in the one language that it always heeds: file times.

Every job has the input TRIGGER, which each run writes anew. For a job that is up to date it is
marked `ancient`. For any other it is simply an input that is newer than the output.
"""

import atexit
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from streamfuse.pipeline.job import Job, paths_in
from streamfuse.storage import records
from streamfuse.storage.digests import content_digest, digest_memory
from streamfuse.storage.files import write_text
from streamfuse.storage.memory import SCRATCH
from streamfuse.storage.upgrade import adopt, left_by_first_version

TRIGGER = SCRATCH / "stale"
SECOND_NS = 10**9


def _times_ns(paths: Iterable[str]) -> dict[str, int]:
    times = {}
    for path in paths:
        with suppress(FileNotFoundError):
            times[path] = os.stat(path).st_mtime_ns
    return times


def _is_damaged(path: str, record: records.Record) -> bool:
    """A published file that a user has edited is theirs, and is left alone while it can be."""
    if not os.path.exists(path) or records.is_as_written(path, record):
        return False
    return not records.is_published(path) or not os.path.getsize(path) or records.is_ours(path)


class Staleness:
    def __init__(self, is_dry: bool) -> None:
        # Snakemake compares a small input's content, so touching it would not do.
        write_text(TRIGGER, uuid.uuid4().hex)
        self._now_ns, self._is_dry = TRIGGER.stat().st_mtime_ns, is_dry
        self._record_of = cache(records.read_record)
        self._to_level: list[str] = []
        self._is_levelling = False
        atexit.register(digest_memory().save)

    def is_stale(self, job: Job) -> bool:
        outputs = paths_in(job.outputs)
        is_stale = not self._is_up_to_date(job, outputs)
        self.mind_times(outputs, [] if is_stale else paths_in(job.inputs))
        return is_stale

    def _is_up_to_date(self, job: Job, outputs: list[str]) -> bool:
        found = {path: record for path in outputs if (record := self._record_of(path))}
        if len(found) < len(outputs):
            return False
        last_time = found[outputs[0]]
        own_files = {path: content_digest(path) for path in last_time.own_files}
        key = job.key(last_time.parts, own_files, self._record_of)
        return all(each.key == key and not _is_damaged(path, each) for path, each in found.items())

    def claim(self, outputs: list[str]) -> None:
        """Stop now, and not after hours of work, if a file that is not ours is in the way."""
        for path in filter(records.is_published, outputs):
            if not (earlier := left_by_first_version(path)):
                records.refuse_to_replace_others([path])
            elif not self._is_dry:
                adopt(earlier)

    def mind_times(self, outputs: list[str], inputs: list[str]) -> None:
        """If a copy or a clock has upset their times, all files get one. Only TRIGGER is newer."""
        times = _times_ns(outputs)
        is_ahead = max(times.values(), default=0) >= self._now_ns
        is_behind = any(t > min(times.values(), default=t) for t in _times_ns(inputs).values())
        if self._is_dry:
            if (latest_ns := max(times.values(), default=0)) > self._now_ns + 60 * SECOND_NS:
                self._now_ns = latest_ns + 61 * SECOND_NS
                os.utime(TRIGGER, ns=(self._now_ns, self._now_ns))
            return
        self._to_level += times
        self._is_levelling |= is_ahead or is_behind
        while self._is_levelling and self._to_level:
            os.utime(self._to_level.pop(), ns=(self._now_ns - 2 * SECOND_NS,) * 2)
