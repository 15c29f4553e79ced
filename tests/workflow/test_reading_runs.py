"""Readings through the whole command, on synthetic speech."""

import pytest
from changes import Project
from support import RATE, read_rows, speech

from streamfuse import api


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def run_with(project, **settings):
    project.experiment |= settings
    project.save()
    return project.run()


def published(project, name):
    return read_rows(project.folder / "results/tiny" / name)


def test_a_reading_added_runs_only_what_it_changes(project):
    run_with(project, methods=["baseline", "ss"], snrs=[10])
    features = {"features subtracted-mel@dev", "test_features subtracted-mel@fan@10"}
    jobs = run_with(project, readings=["power", "mel"])
    assert jobs == features | {"tune ss", "decode ss@fan@10", "tables"}
    assert run_with(project, readings=["power"]) == {"tables"}


def test_best_each_is_the_subtraction_that_did_best_on_the_development_set(project):
    run_with(project, methods=["ss"], readings="all")
    tuned, runs = published(project, "tuned.csv"), published(project, "runs.csv")
    dev = {row["reading"]: float(row["dev_accuracy"]) for row in tuned}
    best = max(["power", "power-gentle", "mel", "mel-gentle"], key=dev.get)
    [chosen] = [row["value"] for row in tuned if row["setting"] == "subtraction"]
    assert (chosen, dev["best-each"]) == (f"subtracted-{best}", dev[best])
    hits = {name: [row["hits"] for row in runs if row["reading"] == name] for name in dev}
    assert hits["best-each"] == hits[best]


def test_a_list_of_floors_gives_all_methods_one_of_them(project):
    run_with(project, methods=["ss", "rejection"], subtraction_floor=[0.25, 0.35])
    rows = [row for row in published(project, "tuned.csv") if row["setting"] == "subtraction_floor"]
    assert [(row["reading"], row["grid"]) for row in rows] == [("mel-tuned", "0.25 0.35")] * 2
    assert rows[0]["value"] == rows[1]["value"]


@pytest.mark.parametrize("reading", ["rescoring", "codebook"])
def test_a_model_of_each_coupling_is_stored_and_transcribes(project, reading):
    run_with(project, study="joshi", methods=["cor-md-cmn"], readings=[reading], snrs=["clean"])
    recogniser = api.load_recogniser(project.folder / "results/tiny")
    assert recogniser.method.coupling == reading
    assert recogniser.transcribe(speech("two six"), RATE) == "two six"
