"""The tables of a study's claims: verdicts, each reading's verdict, and each part's effect."""

from collections.abc import Iterator, Sequence
from typing import Any

from streamfuse.corpus.formats import FORMATS
from streamfuse.experiment import Experiment
from streamfuse.methods.method import Method
from streamfuse.results.claims import Claim, Part
from streamfuse.results.formats import Table
from streamfuse.results.intervals import Estimate
from streamfuse.results.scores import Scores
from streamfuse.results.verdicts import Finding, Verdict, conclusion, finding_on
from streamfuse.studies import STUDIES, Reading

LACKING = "This experiment lacks a method or condition that the claim is about."
Row = dict[str, Any]


def claims_of(experiment: Experiment) -> list[Claim]:
    study = STUDIES[experiment.study]
    return list(study.claims(experiment.conditions, study.ranked(experiment.ranked)))


def testable_claims(experiment: Experiment) -> list[Claim]:
    return [claim for claim in claims_of(experiment) if claim.is_testable(experiment.ranked)]


def possible_readings(experiment: Experiment) -> list[Reading]:
    return STUDIES[experiment.study].readings_with(bool(experiment.subtraction_floor))


def _first_alike(experiment: Experiment, reading: str) -> str:
    """A reading may change no method here, as `no-penalty` does not under a grammar of slots."""

    def methods(name: str) -> list[Method]:
        return [each.under(name) for each in experiment.contenders]

    return next(
        x.name for x in possible_readings(experiment) if methods(x.name) == methods(reading)
    )


def limits_of(scores: Scores) -> list[str]:
    """What every verdict of this experiment must say of itself."""
    experiment, outcomes = scores.experiment, scores.pooled
    every = [each.name for each in possible_readings(experiment)]
    run, possible = (
        len({_first_alike(experiment, x) for x in names}) for names in (experiment.readings, every)
    )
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
    claim: Claim, findings: dict[str, Finding], experiment: Experiment, limits: Sequence[str]
) -> Row:
    if not findings:
        row = {"claim": claim.text, "verdict": Verdict.NOT_TESTED, **_effect_columns(None)}
        return row | {"basis": LACKING, "depends_on": ""}
    choices = {each.name: each.choice for each in possible_readings(experiment)[1:]}
    overall = conclusion({name: each.verdict for name, each in findings.items()}, choices)
    (reading, first), *_ = findings.items()
    part, _, _, rival = first.weakest
    where = [part.label] * (len(claim.parts) > 1) + [f"against {rival}"] * (len(part.contrasts) > 1)
    alike = {name: _first_alike(experiment, name) for name in findings}
    sentences = [
        f"Limits: {', '.join(limits)}." if limits else "",
        overall.sides,
        *(f"Here {name} is the same as {other}." for name, other in alike.items() if name != other),
        *dict.fromkeys(text for each in findings.values() for text in (each.reason, each.remark)),
        f"The effect is {claim.measure}, and the claim puts it {claim.region}.",
        f"The figures are those of the reading {', '.join([reading, *where])}.",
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
        for part, verdict, effect, rival in found.parts:
            shown = (found.verdict if found.reason else verdict) if part.is_judged else ""
            row = {"claim": claim.text, "reading": reading, "part": part.label, "verdict": shown}
            yield row | _effect_columns(effect) | {"published": _published(part), "rival": rival}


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
        rows["verdicts"].append(_verdict_row(claim, findings, experiment, limits))
        rows["readings"] += _reading_rows(claim, findings, experiment.readings)
        rows["effects"] += _effect_rows(claim, findings)
    note = (
        f"{corpus}. Effects are in points, with paired 95% intervals over {scores.pooled.varied}."
    )
    titles = claim_table_titles(experiment)
    return [Table(name, title, rows[name], note) for name, title in titles.items()]
