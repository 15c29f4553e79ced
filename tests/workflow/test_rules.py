"""The workflow as a Snakemake user meets it."""

import re
import shutil
import subprocess
from itertools import pairwise

import pytest
import yaml
from changes import TABLES, Project
from support import ROOT, jobs_run, read_rows, snakemake, streamfuse, tiny_config, write_project

PARENT = f"""
configfile: "config.yaml"

module speech:
    snakefile: "{ROOT / "Snakefile"}"
    config: config["speech"]
    prefix: "speech"

use rule * from speech as speech_*

rule count:
    input: rules.speech_summary.output.accuracy
    output: "lines.txt"
    shell: "wc -l < {{input}} > {{output}}"
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"))
    project.run("all")
    return project.folder


def test_lint_is_clean(tmp_path):
    assert "good condition" in snakemake(tmp_path, "--lint")


def test_the_graphs_show_stages_and_files(finished):
    dot = streamfuse(finished, "run", "--rulegraph").stdout
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    chain = "prepare features train tune decode score table all".split()
    assert edges >= set(pairwise(chain))
    assert "/models/{method" in streamfuse(finished, "run", "--filegraph").stdout


def test_snakemakes_report_holds_the_tables_and_figures(finished, tmp_path):
    streamfuse(finished, "run", "--report", page := tmp_path / "report.html")
    assert all(name in page.read_text() for name in ("headline.csv", "accuracy.svg"))


def test_a_printed_command_repeats_its_job(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    [words] = folder.glob("results/tiny/cache/seed-1/*/decode/baseline@fan@10.json")
    before = words.read_bytes()
    words.unlink()
    done = streamfuse(folder, "run", "-n", "-p", words.relative_to(folder))
    [command] = re.findall(r"^Shell command: (.*)", done.stdout + done.stderr, re.MULTILINE)
    subprocess.run(command, shell=True, cwd=folder, check=True)
    assert words.read_bytes() == before


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("tiny", "There is no rule or result tiny."),
        ("results/tiny/tables/headlines.tex", "no table 'headlines'. It has verdicts, "),
        ("results/tiny/cache/seed-1/features/foo@train.h5", "no front end 'foo'"),
    ],
)
def test_a_mistyped_target_is_named(finished, target, message):
    assert message in streamfuse(finished, "run", target, succeeds=False).stderr


def test_the_users_flags_win(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    streamfuse(folder, "run", TABLES, "--forcerun", "tune", "--scheduler", "greedy", "--cores=1")
    assert {"tune baseline", "decode baseline@test"} < set(jobs_run(folder))
    assert "Provided cores: 1" in (folder / "results/.logs/snakemake.log").read_text()


def test_it_runs_as_a_module_with_a_prefix_and_its_own_settings(finished, tmp_path):
    write_project(tmp_path)
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"samples": 3, "speech": tiny_config()}))
    (tmp_path / "Snakefile").write_text(PARENT)
    snakemake(tmp_path, "lines.txt", snakefile="Snakefile")
    assert (tmp_path / "lines.txt").read_text().strip() == "3"
    assert read_rows(tmp_path / "speech" / TABLES) == read_rows(finished / TABLES)
    assert not (tmp_path / "results").exists()
    assert "Nothing to be done" in snakemake(tmp_path, "lines.txt", snakefile="Snakefile")
