"""What the Snakemake rules ask of the plans: each job's inputs and resources."""

import json
import math
import os
import time
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from streamfuse.arrays import Json
from streamfuse.config.loading import gather, validate
from streamfuse.config.resolving import check_names, defined, resolve
from streamfuse.config.studies import TARGETS
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.pipeline.damage import discard_damaged
from streamfuse.pipeline.jobs import Job
from streamfuse.pipeline.plan import Plan
from streamfuse.storage.files import read_json, write_text

MAX_THREADS = 8
ANCIENT = 1e9
SUMMARY = "results/.summary/summary.json"


def _recorded_key(record: Path) -> str | None:
    """The key of published files, if they are all still there."""
    try:
        about = read_json(record)
        is_whole = all((record.parents[1] / name).exists() for name in about["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return about["key"] if is_whole else None


def _place_order(job: Job) -> None:
    """A published file keeps its name when its key changes, so its order is then made anew, and
    newer than it. Snakemake notices that without any memory of its own. Other orders are ancient.
    """
    order, output, moment = Path(job.order_path), Path(job.output), ANCIENT
    if job.is_published and job.rule != "download" and _recorded_key(output) != job.key:
        moment = max(time.time(), output.stat().st_mtime + 0.01 if output.exists() else 0)
    text = json.dumps(job.order() | {"placed": moment}, sort_keys=True)
    if not order.exists() or order.read_bytes() != text.encode():
        write_text(order, text)
    os.utime(order, (moment, moment))


class Project:
    def __init__(
        self, config: Json, targets: Callable[[], Iterable[str]], is_scheduler: bool
    ) -> None:
        """Targets are known only after the rules are read. Of the processes that read them,
        only the scheduler may write: a cluster's jobs read them too.
        """
        self.settings = validate(gather([], config))
        check_names(self.settings)
        self.targets, self.is_scheduler, self.fingerprints = targets, is_scheduler, Fingerprints()
        folder = self.settings.download_folder or user_cache_path("streamfuse") / "downloads"
        self.download_folder = Path(folder).expanduser().absolute()
        self.plans: dict[str, Plan] = {}

    @cached_property
    def summary(self) -> Job:
        chosen = [name for target in sorted(self.targets()) for name in TARGETS.get(target, [])]
        names = defined("run", chosen or self.settings.run, self.settings.experiments)
        reports = [self._plan(name).report for name in names]
        records = sorted(Path("results").glob("*/cache/report.json"))
        keys = {record.parts[1]: _recorded_key(record) for record in records}
        others = {name: key for name, key in keys.items() if key and name not in names}
        arguments = {"reports": reports, "others": others}
        return Job(".summary", "summary", "summary", arguments, output=SUMMARY)

    def _plan(self, name: str) -> Plan:
        if name not in self.plans:
            experiment = resolve(
                self.settings, *defined("target", [name], self.settings.experiments)
            )
            self.plans[name] = Plan(experiment, self.fingerprints, self.download_folder)
            if self.is_scheduler:
                self.fingerprints.save()
                discard_damaged(self.plans[name].jobs.values())
        return self.plans[name]

    def _job(self, rule: str, wildcards: Any) -> Job:
        if rule == "summary":
            return self.summary
        if rule == "download":
            key = rule, wildcards.name
            return next(plan.jobs[key] for plan in self.plans.values() if key in plan.jobs)
        plan = self._plan(wildcards.experiment)
        published = {"tables": plan.tables, "report": plan.report}
        return published.get(rule) or plan.jobs[rule, wildcards.name]

    def inputs(self, rule: str, wildcards: Any) -> list[str]:
        """A job's order, which tells it what to do, and then the files that it needs."""
        job = self._job(rule, wildcards)
        if self.is_scheduler:
            _place_order(job)
        first = [] if os.path.exists(job.output) else job.after
        return [job.order_path, *dict.fromkeys(each.output for each in job.inputs + first)]

    def scaled(self, rule: str, base: float, per_hour: float) -> Callable[..., int]:
        """A resource that grows with the job's audio, and with each retry."""
        return lambda wildcards, attempt: math.ceil(
            attempt * (base + per_hour * self._job(rule, wildcards).hours)
        )

    def threads(self, rule: str) -> Callable[[Any], int]:
        return lambda wildcards: min(MAX_THREADS, 1 + int(self._job(rule, wildcards).hours))
