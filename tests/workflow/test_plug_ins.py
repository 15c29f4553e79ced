"""The modules and data behind a user's recogniser: no edit may leave its old words standing."""

import os
import shutil

import pytest
from changes import TABLES, Project
from support import read_rows, streamfuse

TRANSCRIBE = "def transcribe(samples, rate):\n    return WORD\n"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "parent/project")
    project.experiment |= {"methods": ["own"], "snrs": ["clean"]}
    return project


def plug_in(project, source, path="own.py", **method):
    write(project, path, source + TRANSCRIBE)
    project.config["methods"] = {"own": {"recogniser": path} | method}
    project.save()


def write(project, name, text):
    (path := project.folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def word(project):
    project.run()
    return read_rows(project.folder / "results/tiny/utterances.csv")[0]["hypothesis"]


def test_an_edit_that_keeps_a_helpers_size_and_time(project):
    plug_in(project, "from helper import WORD\n")
    before = write(project, "helper.py", "WORD = 'one'").stat()
    assert word(project) == "one"
    os.utime(write(project, "helper.py", "WORD = 'two'"), ns=(0, before.st_mtime_ns))
    assert word(project) == "two"


def test_a_helper_edited_while_the_job_runs(project):
    plug_in(project, "from helper import WORD\nopen('helper.py', 'w').write('WORD = \\'two\\'')\n")
    write(project, "helper.py", "WORD = 'one'")
    errors = streamfuse(project.folder, "run", TABLES, succeeds=False).stderr
    assert "helper.py changed during the run" in errors
    assert word(project) == "two"


def test_an_optional_helper_that_is_written_later(project):
    plug_in(project, "try:\n    from mine import WORD\nexcept ImportError:\n    WORD = 'one'\n")
    assert (word(project), project.run()) == ("one", set())
    write(project, "mine.py", "WORD = 'two'")
    assert word(project) == "two"


def test_a_copy_of_the_project_follows_its_own_helper(project, tmp_path):
    plug_in(project, "from helper import WORD\n", "../code/own.py")
    write(project, "../code/helper.py", "WORD = 'one'")
    assert word(project) == "one"
    project.folder = shutil.copytree(tmp_path / "parent", tmp_path / "copy") / "project"
    write(project, "../code/helper.py", "WORD = 'two'")
    assert word(project) == "two"


def test_data_behind_a_link_in_a_listed_folder(project):
    plug_in(project, "WORD = open('data/linked/word').read()\n", files=["data"])
    real = write(project, "real/word", "one")
    (write(project, "data/notes", "").parent / "linked").symlink_to(real.parent)
    assert word(project) == "one"
    real.write_text("two")
    assert word(project) == "two"


def test_two_helpers_of_one_name_are_refused(project):
    for folder in "ab":
        scores = "def scores(frames, mixtures):\n    return frames[:, :1] * mixtures.first[1:]\n"
        write(project, f"{folder}/own.py", "import helper\n" + scores)
        write(project, f"{folder}/helper.py", "")
    streams = [{"model": "cmn", "likelihood": f"{folder}/own.py"} for folder in "ab"]
    project.config["methods"] = {"own": {"streams": streams}}
    project.save()
    errors = streamfuse(project.folder, "run", TABLES, succeeds=False).stderr
    assert "a and b each have a module named helper" in errors


def test_a_plug_in_that_exits_is_quoted(project):
    plug_in(project, "raise SystemExit('no model found')\n")
    assert "no model found" in streamfuse(project.folder, "run", TABLES, succeeds=False).stderr
