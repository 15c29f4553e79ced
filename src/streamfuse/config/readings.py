"""Which readings an experiment runs, and what each makes of a method."""

from dataclasses import replace

from streamfuse.methods.method import Method
from streamfuse.studies import STUDIES, SUBTRACTION, Reading, Study

TUNED_FLOOR = Reading("mel-tuned", SUBTRACTION, "On the mel outputs, with one floor from a list")


def readings_of(study: Study, has_own_floors: bool) -> list[Reading]:
    """An experiment that lists floors has settled the subtraction for itself."""
    others = [each for each in study.readings if each.choice != SUBTRACTION]
    return [TUNED_FLOOR, *others] if has_own_floors and others != study.readings else study.readings


def under_each_reading(
    name: str, method: Method, is_as_built_in: bool, study: Study, has_own_floors: bool
) -> list[tuple[str, Method]]:
    """Outside its own study, a method takes its paper's first reading."""

    def is_from(paper: Study) -> bool:
        return (is_as_built_in and name in paper.papers_methods) or paper.also_reads(method)

    def under(reading: Reading) -> Method:
        read = method
        for paper in filter(is_from, STUDIES.survey.values()):
            read = (reading if paper is study else paper.readings[0]).applied_to(read)
        return replace(read, subtracted_by=method.subtracted_by) if has_own_floors else read

    return [(each.name, under(each)) for each in readings_of(study, has_own_floors)]
