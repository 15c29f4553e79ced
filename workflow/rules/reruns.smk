"""The inputs that tell Snakemake which jobs to run again, and which files a job only waits for."""

import re

from streamfuse.pipeline.job import paths_in
from streamfuse.pipeline.staleness import SIGNAL, Staleness


@cache
def staleness():
    return Staleness(is_dry=not workflow.execution_settings or workflow.output_settings.dryrun)


@cache
def _is_stale(step, *wildcards):
    with ending_plainly():
        return workflow.is_main_process and staleness().is_stale(job_of(step, *wildcards))


def signal(is_stale):
    return local(str(SIGNAL)) if is_stale else ancient(local(str(SIGNAL)))


def if_stale(step):
    """An input that is newer than the output if the settings, code or inputs have changed."""
    return lambda w: signal(_is_stale(step, *sorted(w.items())))


@cache
def _step_of_each_pattern():
    return {str(pattern): step for step in steps for pattern in getattr(rules, step).output}


@cache
def _may_be_made(path):
    """Whether its job is due to run, or follows one that is."""
    pattern, wildcards = filled.get(path, ("", {}))
    if not (step := _step_of_each_pattern().get(pattern)):
        return False
    own = sorted((name, str(wildcards[name])) for name in set(re.findall(r"{(\w+)", pattern)))
    job = job_of(step, *own)
    flags = workflow.dag_settings
    is_forced = flags and (flags.forceall or step in flags.forcerun)
    is_missing = not all(map(os.path.exists, paths_in(job.outputs)))
    is_due = is_forced or is_missing or _is_stale(step, *own)
    return is_due or any(map(_may_be_made, paths_in(job.inputs)))


def before(step, files):
    """Files that a job waits for if it runs. A change in them is no reason to run it.

    `ancient` alone would not do: behind a file that is being made, it hides stale jobs too.
    """

    def waited_for(w):
        if _may_be_made(fill(getattr(rules, step).output[0], w)):
            return files(w)
        return [ancient(before_update(file)) for file in files(w) if os.path.exists(file)]

    return lambda w: waited_for(w) if workflow.is_main_process else []
