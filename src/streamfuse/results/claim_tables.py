"""The tables of a study's claims: verdicts, each reading's verdict, and each part's effect."""

from collections.abc import Iterator, Sequence
from typing import Any

from streamfuse.corpus.formats import FORMATS
from streamfuse.experiment import Experiment
from streamfuse.results.claims import Claim, Part
from streamfuse.results.formats import Table
from streamfuse.results.intervals import Estimate
from streamfuse.results.scores import Scores
from streamfuse.results.verdicts import Finding, Verdict, conclusion, finding_on
from streamfuse.studies import STUDIES

LACKING = "This experiment lacks a method or condition that the claim is about."
Row = dict[str, Any]


def claims_of(experiment: Experiment) -> list[Claim]:
    study = STUDIES[experiment.study]
    return list(study.claims(experiment.conditions, study.ranked(experiment.ranked)))


def testable_claims(experiment: Experiment) -> list[Claim]:
    return [claim for claim in claims_of(experiment) if claim.is_testable(experiment.ranked)]


def limits_of(scores: Scores) -> list[str]:
    """What every verdict of this experiment must say of itself."""
    experiment, outcomes = scores.experiment, scores.pooled
    run, possible = len(experiment.readings), len(STUDIES[experiment.study].readings)
    limits = {
        "one reading": run == 1,
        f"{run} of {possible} readings": 1 < run < possible,
        "one seed": len(experiment.seeds) == 1,
        "not speaker-independent": not outcomes.has_unseen_speakers,
        "one test speaker": outcomes.has_unseen_speakers and outcomes.speakers == 1,
        "synthetic speech": FORMATS[experiment.corpus.format].is_synthetic,
    }
    return [limit for limit, applies in limits.items() if applies]


def _effect_columns(effect: Estimate | None) -> Row:
    return dict(zip(("effect", "ci_low", "ci_high"), effect or [None] * 3, strict=True))


def _published(part: Part) -> float | None:
    return min((x.published for x in part.contrasts if x.published is not None), default=None)


def _verdict_row(
    claim: Claim, findings: dict[str, Finding], scores: Scores, limits: Sequence[str]
) -> Row:
    if not findings:
        row = {"claim": claim.text, "verdict": Verdict.NOT_TESTED, **_effect_columns(None)}
        return row | {"basis": LACKING, "depends_on": ""}
    choices = {each.name: each.choice for each in STUDIES[scores.experiment.study].readings[1:]}
    overall = conclusion({name: each.verdict for name, each in findings.items()}, choices)
    (reading, first), *_ = findings.items()
    where = f" ({first.weakest.part.label})" if len(claim.parts) > 1 else ""
    sentences = [
        f"Limits: {', '.join(limits)}." if limits else "",
        overall.sides,
        *dict.fromkeys(each.reason for each in findings.values()),
        f"The effect is {claim.measure}, and the claim puts it {claim.region}.",
        f"The figures are those of the reading {reading}{where}.",
    ]
    row = {"claim": claim.text, "verdict": overall.verdict, **_effect_columns(first.weakest.effect)}
    basis = " ".join(filter(None, sentences))
    return row | {"basis": basis, "depends_on": ", ".join(overall.depends_on)}


def _reading_rows(claim: Claim, findings: dict[str, Finding], readings: list[str]) -> Iterator[Row]:
    for reading in readings:
        found = findings.get(reading)
        verdict = found.verdict if found else Verdict.NOT_TESTED
        row = {"claim": claim.text, "reading": reading, "verdict": verdict}
        yield row | _effect_columns(found.weakest.effect if found else None)


def _effect_rows(claim: Claim, findings: dict[str, Finding]) -> Iterator[Row]:
    for reading, found in findings.items():
        for part, verdict, effect in found.parts:
            shown = (found.verdict if found.reason else verdict) if part.is_judged else ""
            row = {"claim": claim.text, "reading": reading, "part": part.label, "verdict": shown}
            yield row | _effect_columns(effect) | {"published": _published(part)}


def claim_table_titles(experiment: Experiment) -> dict[str, str]:
    titles = {"verdicts": "The paper's claims", "readings": "Each claim under each reading"}
    if testable_claims(experiment):
        titles["effects"] = "Each part of each claim under each reading"
    return titles


def claim_tables(scores: Scores, corpus: str) -> list[Table]:
    experiment, limits = scores.experiment, limits_of(scores)
    by_reading = {reading: scores.under(reading) for reading in experiment.readings}
    rows: dict[str, list[Row]] = {"verdicts": [], "readings": [], "effects": []}
    for claim in claims_of(experiment):
        tested = by_reading if claim.is_testable(experiment.ranked) else {}
        findings = {reading: finding_on(claim, outcomes) for reading, outcomes in tested.items()}
        rows["verdicts"].append(_verdict_row(claim, findings, scores, limits))
        rows["readings"] += _reading_rows(claim, findings, experiment.readings)
        rows["effects"] += _effect_rows(claim, findings)
    note = (
        f"{corpus}. Effects are in points, with paired 95% intervals over {scores.pooled.varied}."
    )
    titles = claim_table_titles(experiment)
    return [Table(name, title, rows[name], note) for name, title in titles.items()]
