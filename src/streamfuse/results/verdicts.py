"""A verdict on a claim under each reading, and one over them all."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from streamfuse.results.claims import Claim, Part, Region
from streamfuse.results.intervals import Estimate
from streamfuse.results.outcomes import Outcomes

MIN_UTTERANCES = 20  # an interval from fewer is not to be trusted


class Verdict(StrEnum):
    """The first three are in order of strength."""

    REVERSED = "reversed"
    INCONCLUSIVE = "inconclusive"
    HOLDS = "holds"
    DEPENDS = "depends"
    NOT_TESTED = "not tested"


class Measured(NamedTuple):
    """One part of a claim under one reading."""

    part: Part
    verdict: Verdict
    effect: Estimate
    rival: str


class Finding(NamedTuple):
    """A claim under one reading."""

    verdict: Verdict
    parts: list[Measured]
    reason: str = ""  # if the verdict is not that of the intervals
    remark: str = ""

    @property
    def weakest(self) -> Measured:
        return _weakest(each for each in self.parts if each.part.is_judged)


def _verdict(effect: Estimate, region: Region) -> Verdict:
    if region.low < effect.low and effect.high < region.high:
        return Verdict.HOLDS
    is_outside = effect.high < region.low or effect.low > region.high
    return Verdict.REVERSED if is_outside else Verdict.INCONCLUSIVE


def _weakest(measured: Iterable[Measured]) -> Measured:
    return min(measured, key=lambda each: (list(Verdict).index(each.verdict), each.effect.value))


def _measured(part: Part, region: Region, outcomes: Outcomes) -> Measured:
    effects = [(outcomes.jackknife.estimate(x.draws(outcomes)), x.rival) for x in part.contrasts]
    return _weakest(Measured(part, _verdict(each, region), each, rival) for each, rival in effects)


def finding_on(claim: Claim, outcomes: Outcomes) -> Finding:
    parts = [_measured(part, claim.region, outcomes) for part in claim.parts]
    if obstacle := claim.obstacle(outcomes):
        return Finding(Verdict.NOT_TESTED, parts, obstacle)
    if len({each.id for each in outcomes.utterances}) < MIN_UTTERANCES:
        reason = f"There are fewer than {MIN_UTTERANCES} test utterances."
        return Finding(Verdict.INCONCLUSIVE, parts, reason)
    verdict = _weakest(each for each in parts if each.part.is_judged).verdict
    return Finding(verdict, parts, remark=claim.remark(outcomes))


class Conclusion(NamedTuple):
    verdict: Verdict
    depends_on: list[str]  # the choices that change it
    sides: str = ""  # what happens under which readings


def conclusion(verdicts: Mapping[str, Verdict], choices: Mapping[str, str]) -> Conclusion:
    """`choices` has what each reading changes from the study's first, and lacks that one."""
    sides = list(dict.fromkeys(verdicts.values()))
    if len(sides) == 1:
        return Conclusion(sides[0], [])

    def matters(choice: str) -> bool:
        """Whether readings disagree that differ in it alone. The first is among those of each."""
        return (
            len({each for name, each in verdicts.items() if choices.get(name, choice) == choice})
            > 1
        )

    varied = list(dict.fromkeys(choices[name] for name in verdicts if name in choices))
    changed = [*filter(matters, varied)] or varied
    readings = {side: [name for name in verdicts if verdicts[name] == side] for side in sides}
    by_reading = "; ".join(f"{side} ({', '.join(names)})" for side, names in readings.items())
    text = f"It depends on the {' and the '.join(changed)}. By reading: {by_reading}."
    return Conclusion(Verdict.DEPENDS, changed, text)
