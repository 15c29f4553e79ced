"""What the workflow changes in Snakemake, however Snakemake was started."""

from threading import Thread
from typing import Any

from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.settings.enums import RerunTrigger

_exit_gracefully = JobScheduler.exit_gracefully


def _exit_from_a_thread(scheduler: Any, *_: Any) -> None:
    """Snakemake's own SIGTERM handler takes a lock that the code it interrupts may hold."""
    Thread(target=_exit_gracefully, args=(scheduler,)).start()


def adjust(workflow: Any) -> None:
    """Call it while the jobs are listed: these settings do not exist when the rules are read."""
    # Settings, code and inputs are all in each file's name, so Snakemake's own memory of them
    # could only cause needless re-runs.
    workflow.dag_settings.rerun_triggers = frozenset({RerunTrigger.MTIME})
    if workflow.execution_settings:
        # A rule only waits for a worker, which needs no second Snakemake.
        workflow.execution_settings.use_threads = True
    JobScheduler.exit_gracefully = _exit_from_a_thread
