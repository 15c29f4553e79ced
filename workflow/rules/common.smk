import sys
from contextlib import contextmanager
from functools import partial

from snakemake.settings.enums import RerunTrigger

from streamfuse.errors import InputError
from streamfuse.pipeline import jobs
from streamfuse.pipeline.project import RUN_STEP, STEP, SUMMARY, Project


@contextmanager
def plain_errors():
    try:
        yield
    except InputError as error:
        sys.exit(str(error))


with plain_errors():
    project = Project(config, lambda: workflow.dag_settings.targets, workflow.is_main_process)

cached = partial(jobs.cached, "{experiment}", name="{name}")
logged = partial(jobs.logged, "{experiment}", name="{name}")


def planned(rule):
    def inputs(wildcards):
        # Settings, code and inputs are all in each file's name, so Snakemake's own memory of
        # them could only cause needless re-runs.
        workflow.dag_settings.rerun_triggers = frozenset({RerunTrigger.MTIME})
        with plain_errors():
            return project.inputs(rule, wildcards)

    return inputs


wildcard_constraints:
    experiment=r"[^/.]+",
    name=r"[^/]+",
