"""What each reading makes of a method."""

from dataclasses import replace

from streamfuse.methods.method import Method
from streamfuse.studies import STUDIES, Reading, Study


def under_each_reading(
    name: str, method: Method, has_built_in_models: bool, study: Study, has_own_floors: bool
) -> list[tuple[str, Method]]:
    """Outside its own study, a method takes its paper's first reading."""

    def is_from(paper: Study) -> bool:
        return (has_built_in_models and name in paper.papers_methods) or paper.also_reads(method)

    def under(reading: Reading) -> Method:
        read = method
        for paper in filter(is_from, STUDIES.survey.values()):
            read = (reading if paper is study else paper.readings[0]).applied_to(read)
        return replace(read, subtracted_by=method.subtracted_by) if has_own_floors else read

    return [(each.name, under(each)) for each in study.readings_with(has_own_floors)]
