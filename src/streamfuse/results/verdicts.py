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


class Finding(NamedTuple):
    """A claim under one reading."""

    verdict: Verdict
    parts: list[Measured]
    reason: str = ""  # if the verdict is not that of the intervals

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
    effects = (outcomes.jackknife.estimate(each.draws(outcomes)) for each in part.contrasts)
    return _weakest(Measured(part, _verdict(effect, region), effect) for effect in effects)


def finding_on(claim: Claim, outcomes: Outcomes) -> Finding:
    parts = [_measured(part, claim.region, outcomes) for part in claim.parts]
    if obstacle := claim.obstacle(outcomes):
        return Finding(Verdict.NOT_TESTED, parts, obstacle)
    if len({each.id for each in outcomes.utterances}) < MIN_UTTERANCES:
        reason = f"There are fewer than {MIN_UTTERANCES} test utterances."
        return Finding(Verdict.INCONCLUSIVE, parts, reason)
    return Finding(_weakest(each for each in parts if each.part.is_judged).verdict, parts)


class Conclusion(NamedTuple):
    verdict: Verdict
    depends_on: list[str]  # the choices that change it
    sides: str = ""  # what happens under which readings


def conclusion(verdicts: Mapping[str, Verdict], choices: Mapping[str, str]) -> Conclusion:
    """`choices` has what each reading changes from the study's first, and lacks that one."""
    (first, usual), *_ = verdicts.items()
    if not (others := [reading for reading, verdict in verdicts.items() if verdict != usual]):
        return Conclusion(usual, [])
    changed = dict.fromkeys(choices[reading] for reading in [first, *others] if reading in choices)
    sides = (
        f"{side} under {', '.join(name for name, verdict in verdicts.items() if verdict == side)}"
        for side in dict.fromkeys(verdicts.values())
    )
    text = f"It depends on the {' and the '.join(changed)}: {'; '.join(sides)}."
    return Conclusion(Verdict.DEPENDS, list(changed), text)
