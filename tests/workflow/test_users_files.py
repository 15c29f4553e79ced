"""What users keep among the results is safe, and what their own code reads is tracked."""

import shutil

import pytest
from changes import TABLES, Project
from support import jobs_run, read_rows, result_files, streamfuse

from streamfuse import api

PLUG_IN = """from pathlib import Path
from streamfuse import api
from helper import scaled

def features(samples, rate):
    return scaled(api.features(samples, rate, "cmn")) + float(Path("offset.txt").read_text())
"""
OWN = {"tune own", "model own", "decode own@test", "decode own@fan@10", "tables"}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def put(project, name, text="mine"):
    (path := project.folder / "results" / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_a_users_files_among_the_results_survive_every_run(project):
    names = """tiny/tables/mine.tex tiny/figures/mine.svg tiny/models/cmn.h5 tiny/examples/9.png
        notes.partial tiny/notes.partial tiny/logs/mine.log"""
    mine = [put(project, name) for name in names.split()]
    project.toggle("methods", "mfcc")
    project.run("all")
    project.toggle("methods", "mfcc")
    project.run("all")
    assert {path.read_text() for path in mine} == {"mine"}
    assert not (project.folder / "results/tiny/models/mfcc.h5").exists()


@pytest.mark.parametrize("name", ["accuracy.csv", "tiny/tables/headline.tex", "tiny/report.html"])
@pytest.mark.parametrize("flags", [[], ["--forceall"]])
def test_anothers_file_in_the_way_stops_the_run_before_any_work(project, name, flags):
    path = put(project, name)
    errors = streamfuse(project.folder, "run", *flags, succeeds=False).stderr
    assert f"In the way: results/{name}." in errors
    assert path.read_text() == "mine"
    assert not (project.folder / "results/tiny/cache").exists()


def test_a_table_saved_again_by_a_spreadsheet_is_neither_read_nor_lost(project):
    project.run("all")
    summary, table = project.folder / "results/accuracy.csv", project.folder / TABLES
    before, edited = summary.read_text(), table.read_text().replace(",", ";").replace(".", ",")
    table.write_text(edited)
    summary.unlink()
    assert project.run("all") == {"summary"}
    assert summary.read_text() == before

    project.toggle("snrs", 5)
    project.experiment["mixtures"] = 1
    project.save()
    assert f"In the way: {TABLES}." in streamfuse(project.folder, "run", succeeds=False).stderr
    assert not jobs_run(project.folder)
    assert table.read_text() == edited
    table.rename(table.with_name("mine.csv"))
    project.run("all")
    assert {row["snr"] for row in read_rows(table)} == {"clean", "10", "5"}


def test_results_copied_without_their_records_are_not_taken_for_an_older_versions(project):
    project.run()
    shutil.rmtree(project.folder / "results/tiny/.streamfuse")
    path = put(project, "tiny/corpus.md")
    assert "In the way" in streamfuse(project.folder, "run", TABLES, succeeds=False).stderr
    assert path.read_text() == "mine"


def test_a_file_saved_while_its_job_runs_is_kept(project):
    saving = "    (clean[0].parents[2] / '1.png').write_text('mine')\n"
    step = project.source("steps/examples.py")
    step.write_text(step.read_text() + saving)
    target = "results/tiny/examples/1.png"
    errors = streamfuse(project.folder, "run", target, succeeds=False, env=project.env).stderr
    [kept] = project.folder.glob("results/tiny/examples/1-yours-*.png")
    assert (kept.read_text(), kept.name in errors) == ("mine", True)


def test_a_plug_ins_helper_and_data_are_tracked(project, tmp_path_factory):
    folder = project.folder
    (folder / "own.py").write_text(PLUG_IN)
    (folder / "helper.py").write_text("def scaled(frames):\n    return frames\n")
    (folder / "offset.txt").write_text("0")
    own = {"streams": [{"model": "own.py"}], "files": ["offset.txt"]}
    project.config["methods"] = {"own": own}
    project.toggle("methods", "own")
    project.run()
    assert project.run() == set()

    edits = {"helper.py": "def scaled(frames):\n    return -30 * frames\n", "offset.txt": "50"}
    for name, text in edits.items():
        (folder / name).write_text(text)
        with pytest.raises(api.InputError, match=f"another version of .*{name}"):
            api.load_recogniser(folder / "results/tiny", "own")
        jobs = project.run()
        assert jobs > OWN
        assert all("own" in job for job in jobs - OWN)
        assert any(job.startswith("train own") for job in jobs)

    shutil.rmtree(cold := tmp_path_factory.mktemp("cold"))
    streamfuse(project.cold_copy(cold), "run", TABLES)
    assert result_files(folder) == result_files(cold)
