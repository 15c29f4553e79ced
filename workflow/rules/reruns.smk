"""The inputs that tell Snakemake which jobs to run again, and which files a job only waits for."""

import re

from streamfuse.pipeline.job import paths_in
from streamfuse.pipeline.staleness import TRIGGER, Staleness

NOT_MADE, MADE_IF_NEEDED, MADE = range(3)


@cache
def staleness():
    return Staleness(is_dry=not workflow.execution_settings or workflow.output_settings.dryrun)


@cache
def _is_stale(step, *wildcards):
    return staleness().is_stale(job_of(step, *wildcards))


def trigger(is_stale):
    return local(str(TRIGGER)) if is_stale else ancient(local(str(TRIGGER)))


@cache
def _step_of_each_pattern():
    return {str(pattern): step for step in steps for pattern in getattr(rules, step).output}


@cache
def _prospect(path):
    """Of the file being made in this run, given that of its job's inputs."""
    pattern, wildcards = filled.get(path, ("", {}))
    if not (step := _step_of_each_pattern().get(pattern)):
        return NOT_MADE
    own = sorted((name, str(wildcards[name])) for name in set(re.findall(r"{(\w+)", pattern)))
    job, flags = job_of(step, *own), workflow.dag_settings
    if _is_stale(step, *own) or (flags and (flags.forceall or step in flags.forcerun)):
        return MADE
    is_whole = all(map(os.path.exists, paths_in(job.outputs)))
    return max([NOT_MADE if is_whole else MADE_IF_NEEDED, *map(_prospect, paths_in(job.inputs))])


def _prospect_of_job(step, w):
    with ending_plainly():
        return _prospect(fill(getattr(rules, step).output[0], w))


def if_stale(step):
    """An input that is newer than the output if the settings, code or inputs have changed."""

    def stale(w):
        if not workflow.is_main_process:
            return trigger(False)
        own = step, *sorted(w.items())
        with ending_plainly():
            outputs = paths_in(job_of(*own).outputs)
            if _prospect_of_job(step, w) == MADE or not all(map(os.path.exists, outputs)):
                staleness().claim(outputs)
        return trigger(_is_stale(*own))

    return stale


def before(step, files):
    """Files that a job waits for if it runs. A change in them is no reason to run it.

    `ancient` alone would not do. If such a file's job runs, Snakemake looks at no job downstream
    of it, and would leave a stale one as it is. `before_update` takes the edge out of the graph.
    """

    def waited_for(w):
        if _prospect_of_job(step, w) != NOT_MADE:
            return files(w)
        return [ancient(before_update(file)) for file in files(w) if os.path.exists(file)]

    return lambda w: waited_for(w) if workflow.is_main_process else []
