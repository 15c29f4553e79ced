"""Carrying out one job: python -m streamfuse.pipeline.runner STEP --input ... --output ..."""

import os

# Before NumPy loads: sums must not depend on the number of cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
os.environ.update(MKL_NUM_THREADS="1", NUMEXPR_NUM_THREADS="1")

import importlib
import json
import resource
import shutil
import sys
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from streamfuse import own_modules, parts, sources
from streamfuse.errors import ERROR_MARK, InputError, changed_during_the_run, ending_plainly
from streamfuse.pipeline.job import Job, paths_in
from streamfuse.storage import records
from streamfuse.storage.digests import content_digest
from streamfuse.storage.files import PARTIAL, remove
from streamfuse.storage.values import typed


def _draft_for(output: str) -> Path:
    """In a folder that the next attempt clears, under a name that a stray earlier one lacks."""
    folder = Path(records.record_path(output)).with_suffix(PARTIAL)
    remove(folder)
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{uuid.uuid4().hex[:8]}{Path(output).suffix}"


def _call(job: Job, drafts: dict[str, Path], threads: int) -> None:
    """Each parameter of the step gets the rule's files or setting of that name, in its own type."""
    run, files = importlib.import_module(job.module).run, job.inputs | job.outputs
    settings = json.loads(job.settings) | {"threads": threads}

    def value(name: str, kind: Any) -> Any:
        if name in settings:
            return typed(settings[name], kind)
        paths = [drafts.get(path, Path(path)) for path in files.get(name, [])]
        return paths if get_origin(kind) is list else next(iter(paths), None)

    run(
        **{
            name: value(name, kind)
            for name, kind in get_type_hints(run).items()
            if name != "return"
        }
    )


def _timing(loading_s: float, started: float) -> records.Timing:
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return records.Timing(
        cpu_s=round(loading_s + sum(each.ru_utime + each.ru_stime for each in usage), 2),
        wall_s=round(time.perf_counter() - started, 2),
        peak_mb=max(each.ru_maxrss for each in usage) >> (20 if sys.platform == "darwin" else 10),
    )


def _refuse_edits(job: Job, used: list[str]) -> None:
    """Or one result could mix two versions of a file."""
    if not sources.is_unchanged(job.module, *used):
        raise changed_during_the_run("streamfuse's code")
    for path, digest in own_modules.files_in_use().items():
        if content_digest(path) != digest:
            raise changed_during_the_run(path)


def _keep_what_was_saved_meanwhile(outputs: Iterable[str], since_ns: int) -> None:
    """After a failed job, Snakemake puts back the outputs as they were when the job began."""
    for path in map(Path, records.of_others(outputs)):
        if path.stat().st_ctime_ns > since_ns - records.TOUCHED_WITHIN_NS:
            kept = path.with_stem(f"{path.stem}-yours-{content_digest(path)[:6]}")
            shutil.copy(path, kept)
            raise InputError(f"{path} was saved while it was being made. Your file is now {kept}.")


def carry_out(arguments: Sequence[str], loading_s: float = 0) -> None:
    """`loading_s` is the CPU time that a worker spent on loading for this job."""
    (job, threads), started = Job.parse(arguments), time.perf_counter()
    started_ns = time.time_ns()
    inputs, record_of = paths_in(job.inputs), cache(records.read_record)
    drafts = {output: _draft_for(output) for output in paths_in(job.outputs)}
    try:
        parts.used_modules.clear()
        for record in filter(None, map(record_of, inputs)):
            for path, digest in record.own_files.items():
                if own_modules.files_read.setdefault(path, digest) != digest:
                    raise changed_during_the_run(path)
        _call(job, drafts, threads)
        _refuse_edits(job, used := sorted(parts.used_modules))
        own_files = own_modules.files_in_use()
        made = records.Record("", job.key(used, own_files, record_of), used, own_files)
        made = replace(made, timing=_timing(loading_s, started))
        _keep_what_was_saved_meanwhile(drafts, started_ns)
        records.refuse_to_replace_others(drafts)
        for output, draft in drafts.items():
            relative = [os.path.relpath(path, os.path.dirname(output)) for path in inputs]
            records.put_in_place(draft, Path(output), replace(made, inputs=relative))
    finally:
        for draft in drafts.values():
            remove(draft.parent)


def run_plainly(arguments: Sequence[str], loading_s: float = 0) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    with ending_plainly(ERROR_MARK):
        try:
            carry_out(arguments, loading_s)
        except SystemExit as error:
            raise InputError(f"The job's code called sys.exit: {error.code}") from error


if __name__ == "__main__":
    sources.remember_sources()
    run_plainly(sys.argv[1:])
