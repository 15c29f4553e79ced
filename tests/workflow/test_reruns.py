"""Which jobs run after each kind of change. Each test starts from a copy of one finished run."""

import copy
import os
import random
import shutil
import time

import pytest
import yaml
from changes import TABLES, Project
from support import files_in, jobs_run, read_rows, result_files, snakemake, streamfuse, write_noise

DECODING = {"decode baseline@test", "decode baseline@fan@10", "tables"}
TUNING = {"tune baseline", "model baseline"} | DECODING
PAGES = {"figures", "report", "summary"}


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


def test_plain_snakemake_agrees(project):
    assert "Nothing to be done" in snakemake(project.folder)
    project.set_penalty(5)
    printed = snakemake(project.folder, TABLES)
    assert ("rule tune:" in printed, "rule train:" in printed) == (True, False)
    assert project.run() == set()


@pytest.mark.parametrize("hours_ahead", [0, 3])
def test_a_dry_run_lists_the_jobs_and_changes_no_file(project, hours_ahead):
    set_times(project, lambda: time.time() + 3600 * hours_ahead)
    before = files_in(project.folder / "results")
    project.set_penalty(5)
    done = streamfuse(project.folder, "run", "-n")
    assert "rule tune:" in done.stdout + done.stderr
    assert "rule train:" not in done.stdout + done.stderr
    assert files_in(project.folder / "results") == before


def test_comments_docstrings_and_unused_parts_run_nothing(project):
    for path in project.source("").rglob("*.py"):
        path.write_text(path.read_text().replace('"""', '"""Reworded. ', 1) + "# a comment\n")
    for old, new in [
        ("likelihoods/gaussian.py", "likelihoods/another.py"),
        ("front_ends/oracle.py", "front_ends/another.py"),
        ("corpus/formats/kaldi.py", "corpus/formats/another.py"),
        ("studies/joshi.py", "studies/another.py"),
    ]:
        shutil.copy(project.source(old), project.source(new))
    project.edit_code("likelihoods/soft_mask.py")
    assert project.run("all") == set()
    project.edit_code("likelihoods/gaussian.py")
    assert project.run() == TUNING


def test_a_seed_added_and_removed(project):
    before, runs = result_files(project.folder), "results/tiny/runs.csv"
    first = read_rows(project.folder / runs)
    project.set_seeds([1, 2])
    own = """check corpus; mix fan@10; mix_dev dev; features bands@dev; test_features bands@fan@10;
        tune baseline; decode baseline@test; decode baseline@fan@10"""
    assert project.run() == {f"{job.strip()}, seed 2" for job in own.split(";")} | {"tables"}
    both = read_rows(project.folder / runs)
    assert [row for row in both if row["seed"] == "1"] == first
    for cell in read_rows(project.folder / TABLES):
        hits = [int(row["hits"]) for row in both if row["snr"] == cell["snr"]]
        assert (len(hits), sum(hits)) == (2, int(cell["hits"]))
    for seed in (2, 1):
        project.set_seeds(seed)
        assert project.run() - {"model baseline"} == {"tables"}
    assert result_files(project.folder) == before


def set_times(project, when):
    for path in (project.folder / "results").rglob("*"):
        os.utime(path, (when(),) * 2)


@pytest.mark.parametrize("times", ["ahead", "shuffled"])
def test_upset_file_times_cause_no_stale_result_and_no_needless_job(project, tmp_path, times):
    draw, now = random.Random(1), time.time()
    when = {"ahead": lambda: time.time() + 3 * 3600, "shuffled": lambda: now - draw.uniform(0, 99)}
    set_times(project, when[times])
    project.set_penalty(-80)
    assert project.run() == TUNING
    streamfuse(cold := project.cold_copy(tmp_path / "cold"), "run", TABLES)
    assert result_files(project.folder) == result_files(cold)
    assert project.run("all") == PAGES
    assert project.run("all") == set()


def test_an_snr_added_and_removed(project):
    project.toggle("snrs", 5)
    assert project.run() == condition("fan@5")
    project.toggle("snrs", 5)
    assert project.run("all") == {"tables"} | PAGES
    assert shown(project, "snr", "results/accuracy.csv") == {"clean", "10"}


def test_a_noise_added_and_removed(project):
    project.toggle("noises", "hiss")
    assert project.run() == {"noise hiss", "check corpus", *condition("hiss@10")}
    project.toggle("noises", "fan")
    assert project.run() == {"check corpus", "tables"}
    assert shown(project, "noise") == {"none", "hiss"}


def test_a_job_that_waits_for_the_check_is_still_seen_to_be_stale(project):
    project.toggle("noises", "hiss")
    project.set_penalty(5)
    assert project.run() == {"noise hiss", "check corpus", *condition("hiss@10")} | TUNING
    project.toggle("noises", "hiss")
    assert project.run(TABLES, "--forcerun", "train") == {"check corpus", "train bands"} | TUNING


def test_a_method_added_changed_and_removed(project):
    own = {"tune full", "model full", "decode full@test", "decode full@fan@10", "tables"}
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
    }
    for _ in range(2):
        project.toggle_recording()
        assert project.run() == training | TUNING
    assert len(list(project.folder.glob("results/tiny/cache/*/train/*.h5"))) == 1


def test_code_edited(project):
    project.edit_code("report/figures.py")
    assert project.run("all") == {"examples", "figures"}
    project.edit_code("report/pages/experiment.html")
    assert project.run("all") == {"report", "summary"}
    project.edit_code("hmm/update.py")
    assert project.run() == {"train bands"} | TUNING


def test_snakemakes_folder_deleted(project):
    project.forget()
    assert project.run("all") == set()
    project.forget()
    project.set_penalty(5)
    assert project.run() == TUNING


@pytest.mark.parametrize(
    ("name", "job"),
    [
        ("tiny/rankings.csv", "tables"),
        ("tiny/tables/headline.tex", "table headline"),
        ("tiny/models/baseline.h5", "model baseline"),
        ("tiny/figures/accuracy.svg", "figure accuracy"),
        ("tiny/examples/2.png", "examples"),
        ("tiny/report.html", "report"),
        ("accuracy.csv", "summary"),
    ],
)
def test_a_deleted_result_comes_back(project, name, job):
    before = (path := project.folder / "results" / name).read_bytes()
    for target in (f"results/{name}", "all"):
        path.unlink()
        project.run(target)
        assert set(jobs_run(project.folder)) == {job}
        assert path.read_bytes() == before


def test_one_table_as_the_target_builds_only_what_it_needs(project):
    shutil.rmtree(project.folder / "results")
    project.run("results/tiny/models/baseline.h5")
    assert not any(job.startswith(("decode", "mix ", "table")) for job in jobs_run(project.folder))
    project.run("results/tiny/tables/headline.tex")
    assert [job for job in jobs_run(project.folder) if "table" in job] == ["table headline"]


def test_a_broken_file_loses_nothing(project):
    before = result_files(project.folder)
    (project.folder / "fan.wav").write_text("oops")
    assert "fan.wav" in streamfuse(project.folder, "run", succeeds=False).stderr
    assert result_files(project.folder) == before
    write_noise(project.folder / "fan.wav")
    assert project.run() == {"noise fan", "check corpus", *condition("fan@10")}
    assert result_files(project.folder) == before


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
        lambda: project.set_seeds([2, 1]),
        lambda: draw.choice(sorted(project.folder.glob("results/*/cache/**/[!.]*.h5"))).unlink(),
    ]
    before = result_files(project.folder)
    draw.shuffle(changes)
    for pair in zip(changes[::2], changes[1::2], strict=True):
        for change in pair:
            change()
        project.run()
    streamfuse(cold := project.cold_copy(tmp_path / "cold"), "run", TABLES, "--cores", "1")
    assert result_files(project.folder) == result_files(cold) != before
