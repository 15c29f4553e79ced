import sys
from contextlib import contextmanager
from functools import partial

from streamfuse.errors import InputError
from streamfuse.pipeline import jobs
from streamfuse.pipeline.adjustments import adjust
from streamfuse.pipeline.project import SUMMARY, Project
from streamfuse.pipeline.workers import run_job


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
        adjust(workflow)
        with plain_errors():
            return project.inputs(rule, wildcards)

    return inputs


wildcard_constraints:
    experiment=r"[^/.]+",
    name=r"[^/]+",
