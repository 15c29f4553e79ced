"""Which jobs run after each kind of change. Each test starts from a copy of one finished run."""

import copy
import os
import random
import shutil
import subprocess
import sys

import pytest
import yaml
from changes import TABLES, Project
from support import ROOT, read_rows, result_files, streamfuse, write_noise

DECODING = {"decode baseline@test", "decode baseline@fan@10", "tables"}


def condition(name):
    return {f"mix {name}", f"test_features bands@{name}", f"decode baseline@{name}", "tables"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"))
    project.run("all")
    return project


@pytest.fixture
def project(finished, tmp_path):
    project = copy.deepcopy(finished)
    project.folder = shutil.copytree(finished.folder, tmp_path / "project")
    return project


def shown(project, column, file=TABLES):
    return {row[column] for row in read_rows(project.folder / file)}


def test_nothing_runs_for_comments_key_order_docs_or_touched_files(project):
    assert project.run("all") == set()
    (project.folder / "config.yaml").write_text(
        "# a comment\n" + yaml.safe_dump(project.config, sort_keys=True)
    )
    (project.folder / "corpus/README.md").write_text("notes")
    for path in project.folder.glob("**/*.wav"):
        path.touch()
    assert project.run("all") == set()


def test_plain_snakemake_agrees_and_a_dry_run_changes_nothing(project):
    streamfuse(project.folder, "run", "-n", "--config", "seed=2")
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c", "all"]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True, check=True)
    assert "Nothing to be done" in done.stderr


def test_an_snr_added_and_removed(project):
    project.toggle("snrs", 5)
    assert project.run() == condition("fan@5")
    project.toggle("snrs", 5)
    assert project.run("all") == {"tables", "report", "summary"}
    assert shown(project, "snr", "results/accuracy.csv") == {"clean", "10"}


def test_a_noise_added_and_removed(project):
    project.toggle("noises", "hiss")
    assert project.run() == {"noise hiss", "check corpus", *condition("hiss@10")}
    project.toggle("noises", "fan")
    assert project.run() == {"check corpus", "tables"}
    assert shown(project, "noise") == {"none", "hiss"}


def test_a_method_added_changed_and_removed(project):
    own = {"tune full", "decode full@test", "decode full@fan@10", "tables"}
    project.config["methods"] = {"full": {"streams": [{"model": "fullband"}]}}
    project.toggle("methods", "full")
    assert project.run() == own
    project.config["methods"]["full"]["penalty"] = 33
    project.save()
    assert project.run() == own
    project.toggle("methods", "full")
    assert project.run() == {"tables"}
    assert shown(project, "method") == {"baseline"}
    assert [path.name for path in project.folder.glob("results/tiny/models/*.h5")] == [
        "baseline.h5"
    ]


def test_a_noise_replaced_under_the_same_name_size_and_time(project):
    before = (project.folder / "fan.wav").stat()
    project.run()
    project.replace_noise(9)
    os.utime(project.folder / "fan.wav", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run() == {"noise fan", "check corpus", *condition("fan@10")}


def test_a_test_recording_edited(project):
    project.edit_recording("test", 5)
    assert project.run() == {
        "prepare test",
        "check corpus",
        "test_features bands@test",
        *DECODING,
        *condition("fan@10"),
    }


def test_a_training_recording_added_and_removed(project):
    training = {
        "prepare train",
        "check corpus",
        "features bands@train",
        "train bands",
        "tune baseline",
    }
    for _ in range(2):
        project.toggle_recording()
        assert project.run() == training | DECODING
    assert len(list(project.folder.glob("results/tiny/cache/train/*"))) == 1


def test_code_edited(project):
    for plotting in ("report/figures.py", "report/templates/experiment.html"):
        project.edit_code(plotting)
        assert project.run("all") == {"report", "summary"}
    project.edit_code("hmm/update.py")
    assert project.run() == {"train bands", "tune baseline"} | DECODING


def test_snakemakes_folder_deleted(project):
    project.forget()
    assert project.run("all") == set()
    project.forget()
    project.set_penalty(5)
    assert project.run() == {"tune baseline"} | DECODING


def test_a_deleted_result_comes_back(project):
    before = result_files(project.folder)
    (project.folder / "results/tiny/rankings.csv").unlink()
    assert project.run("all") == {"tables", "report", "summary"}
    assert result_files(project.folder) == before


def test_a_broken_file_loses_nothing(project):
    before = result_files(project.folder)
    (project.folder / "fan.wav").write_text("oops")
    assert "fan.wav" in streamfuse(project.folder, "run", succeeds=False).stderr
    assert result_files(project.folder) == before
    write_noise(project.folder / "fan.wav")
    assert project.run("all") == set()


def test_random_changes_end_where_a_cold_run_does(project, tmp_path):
    draw = random.Random(4)
    changes = [
        lambda: project.toggle("snrs", draw.choice([0, 5])),
        lambda: project.toggle("noises", "engine"),
        lambda: project.toggle("methods", "cmn"),
        lambda: project.set_penalty(draw.randrange(60)),
        lambda: project.replace_noise(draw.randrange(99)),
        lambda: project.edit_recording(draw.choice(["train", "dev", "test"]), draw.randrange(99)),
        project.toggle_recording,
        project.forget,
    ]
    before = result_files(project.folder)
    draw.shuffle(changes)
    for pair in zip(changes[::2], changes[1::2], strict=True):
        for change in pair:
            change()
        project.run()
    streamfuse(cold := project.cold_copy(tmp_path / "cold"), "run", TABLES, "--cores", "1")
    assert result_files(project.folder) == result_files(cold) != before
