"""What each reading makes of a method."""

from dataclasses import fields

import pytest
from test_results import experiment


def under(name, definitions=None, **settings):
    [contender] = experiment(definitions, methods=[name], **settings).contenders
    return dict(contender.readings)


def models(method):
    return [stream.model for stream in method.streams]


@pytest.mark.parametrize(
    ("study", "name", "changes"),
    [
        ("zhang", "rejection", [*["subtracted_by"] * 4, "penalty"]),
        ("zhang", "baseline", [*[""] * 4, "penalty"]),
        ("zhang", "vts", [""] * 5),
        ("joshi", "cor-md-cmn", ["streams", "coupling", "coupling", "numbers"]),
        ("joshi", "md", ["", "", "", "numbers"]),
        ("joshi", "cor-weighted", [""] * 4),
    ],
)
def test_each_further_reading_changes_one_thing(study, name, changes):
    first, *others = under(name, study=study).values()
    names = [each.name for each in fields(first)]
    found = [" ".join(x for x in names if getattr(first, x) != getattr(o, x)) for o in others]
    assert found == changes


def test_only_the_papers_methods_take_the_log_energy():
    own = {"own": {"streams": [{"model": "cmn"}]}, "mfcc": {"streams": [{"model": "mva"}]}}
    names = {"cmn": ["cmn-e"], "vts": ["mfcc"], "own": ["cmn"], "mfcc": ["mva"]}
    assert {name: models(under(name, own, study="joshi")["energy"]) for name in names} == names


def test_outside_its_study_a_method_takes_its_papers_first_reading():
    assert {models(each)[0] for each in under("mfcc").values()} == {"mfcc-e"}
    assert {m.subtracted_by for m in under("ss", study="joshi").values()} == {("subtracted-power",)}


def test_a_list_of_floors_still_means_mel_subtraction():
    readings = under("ss", subtraction_floor=[0.2, 0.4])
    assert {name: each.front_ends for name, each in readings.items()} == {
        "mel-tuned": ["subtracted"],
        "no-penalty": ["subtracted"],
    }
    assert experiment(subtraction_floor=[0.2], readings=["power", "mel"]).readings == ["mel-tuned"]


@pytest.mark.parametrize(
    ("lead", "couplings"), [("cmn", ["rescoring", "sum"]), ("mfcc", ["sum"] * 2)]
)
def test_a_coupling_is_left_out_where_it_cannot_work(lead, couplings):
    readings = under("cor-md-cmn", {"cor-md-cmn": {"lead": lead}}, study="joshi")
    assert [readings[name].coupling for name in ("rescoring", "codebook")] == couplings


def test_a_papers_method_with_another_weight_still_follows_the_readings():
    streams = [{"model": "ratemap", "likelihood": "hard-mask"}, {"model": "cmn", "weight": 0.5}]
    readings = under("cor-md-cmn", {"cor-md-cmn": {"streams": streams}}, study="joshi")
    assert models(readings["energy"]) == ["ratemap", "cmn-e"]
