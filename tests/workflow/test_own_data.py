"""A user's own recordings and methods, through the whole command."""

import shutil

import numpy as np
import pytest
from changes import TABLES
from support import (
    RATE,
    ROOT,
    jobs_run,
    read_rows,
    speech,
    streamfuse,
    tiny_config,
    write_audio,
    write_config,
    write_project,
    write_rows,
)

from streamfuse import api
from streamfuse.audio.samples import resample
from streamfuse.storage.store import Store

MARKUP = '=<b id=x>l\'été, "$(touch ran)" $\\x$'


def add(folder, rows, name, samples, text="one", split="train", speaker="m1", rate=RATE, **options):
    write_audio(folder / "corpus" / name, samples, rate, **options)
    rows.append({"path": name, "text": text, "speaker": speaker, "split": split})
    write_rows(folder / "corpus/table.csv", rows)


def test_every_problem_is_reported_at_once_before_training(tmp_path):
    rows = write_project(tmp_path, grammar=[["one", "two", "six", "nine"]] * 2)
    add(tmp_path, rows, "nan.wav", np.full(RATE, np.nan), subtype="FLOAT")
    add(tmp_path, rows, "outside.wav", speech(), "one ten")
    cut, empty, text, gone = (tmp_path / "corpus" / rows[i]["path"] for i in (0, 4, 40, 41))
    cut.write_bytes(cut.read_bytes()[:3000])
    empty.write_bytes(b"")
    text.write_text("not audio at all")
    gone.unlink()
    write_audio(tmp_path / "fan.wav", np.zeros(RATE))
    errors = streamfuse(tmp_path, "run", succeeds=False).stderr
    for cause in (
        "m1/0.wav: the file is cut short", "m1/4.wav: the file is empty",
        "f4/4.wav: it cannot be read as audio", "f4/5.wav: No such file", "nan.wav: it holds NaN",
        "fan.wav: it is silent", "'ten' (in outside.wav): this training word is outside",
    ):  # fmt: skip
        assert cause in errors
    assert "RuleException" not in errors
    assert errors.count("the grammar cannot produce") == 1
    assert not any(job.startswith(("train", "features")) for job in jobs_run(tmp_path))


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    rows, two = write_project(folder, sample_rate=16000), speech("two", "f4")
    add(
        folder,
        rows,
        "stereo.wav",
        resample(np.c_[two, two], RATE, 44100),
        "two",
        "test",
        "f4",
        44100,
        subtype="FLOAT",
    )
    add(folder, rows, "short.wav", speech()[:800], "one two")
    add(folder, rows, "silent.wav", np.zeros(RATE))
    add(folder, rows, "silent test.wav", np.zeros(RATE), split="test", speaker="f4")
    add(folder, rows, "short test.wav", speech()[2000:3600], "one two", "test")
    for split in ("train", "test"):
        for take in range(12):
            add(
                folder,
                rows,
                f"{MARKUP}{split}{take}.wav",
                speech("six one", take=take),
                "six <i>$\\y$&",
                split,
                MARKUP,
            )
    streamfuse(folder, "run")
    return folder / "results/tiny"


def test_mixed_rates_and_stereo_become_the_same_audio(awkward):
    store = Store(awkward / "cache/seed-1/prepare/test.h5")
    audio = dict(zip((each.id for each in store.utterances), store, strict=True))
    expected = resample(speech("two", "f4"), RATE, 16000)
    np.testing.assert_allclose(audio["stereo.wav"][: len(expected)], expected, atol=0.01)


def test_too_short_is_left_out_of_training_and_deleted_in_the_test(awkward):
    summary = (awkward / "corpus.md").read_text()
    assert "short.wav: left out of training, being shorter" in summary
    assert "silent.wav: left out of training, being digital silence" in summary
    rows = api.load_results(awkward, "utterances").query("utterance == 'short test.wav'")
    assert (set(rows.hypothesis), set(rows.accuracy)) == ({""}, {0})


def test_the_report_names_what_limits_the_results(awkward):
    page = (awkward / "report.html").read_text()
    for caveat in (
        "not speaker-independent",
        "The noise fan reaches only about 4000 Hz",
        "training speech reaches only",
        "not the paper",
    ):
        assert caveat in page


def test_markup_stays_text(awkward):
    page = (awkward / "report.html").read_text()
    assert "&lt;b id=x&gt;" in page
    assert "not words: &lt;i&gt;" in page
    assert "<b id" not in page
    assert "<i>" not in page
    assert MARKUP in set(api.load_results(awkward, "utterances").speaker)
    assert f"'{MARKUP}" in {row["speaker"] for row in read_rows(awkward / "utterances.csv")}
    assert list(awkward.parents[1].rglob("ran")) == []


def test_a_spreadsheets_table_and_a_windows_configuration_give_the_same_accuracies(tmp_path):
    write_project(tmp_path)
    streamfuse(tmp_path, "run", TABLES)
    clean, table, config = (
        (tmp_path / TABLES).read_bytes(),
        tmp_path / "corpus/table.csv",
        tmp_path / "config.yaml",
    )
    table.write_text(
        "Corpus;;\n;;\n" + table.read_text().upper().replace(",", ";").replace("/", "\\"),
        "utf-8-sig",
        newline="\r\n",
    )
    (tmp_path / "mine.yaml").write_text(
        config.read_text().replace("zhang", "Zhang"), "utf-16", newline="\r\n"
    )
    config.unlink()
    shutil.rmtree(tmp_path / "results")
    streamfuse(tmp_path, "run", TABLES, "--configfile", "mine.yaml")
    assert (tmp_path / TABLES).read_bytes() == clean


def test_the_docs_own_methods_are_tuned_tabled_and_rerun_on_edit(tmp_path):
    write_project(tmp_path)
    examples = shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    assert all(len(path.read_text().splitlines()) <= 30 for path in examples.glob("*.py"))
    (tmp_path / "other.py").write_text("def transcribe(samples, rate):\n    return 'One.'\n")
    config = tiny_config(methods=["root", "clipped", "other"], snrs=["clean"])
    write_config(tmp_path, config | {"methods": {"other": {"recogniser": "other.py"}}})
    command = ["run", TABLES, "--configfile", examples / "own.yaml", "--config", "run=[tiny]"]
    streamfuse(tmp_path, *command)
    table = api.load_results(tmp_path / "results/tiny").set_index("method")
    assert table.accuracy[["root", "clipped"]].min() > 80
    assert (table.origin["other"], table.hits["other"]) == ("reference", 6)
    assert "options.limit" in {
        row["setting"] for row in read_rows(tmp_path / "results/tiny/tuned.csv")
    }
    assert (
        api.load_recogniser(tmp_path / "results/tiny", "root").transcribe(speech("two six"), RATE)
        == "two six"
    )

    (examples / "clipped.py").write_text(
        (examples / "clipped.py").read_text().replace("0.5", "0.4")
    )
    streamfuse(tmp_path, *command)
    computed = {job for job in jobs_run(tmp_path) if not job.startswith(("table", "score"))}
    assert computed == {"tune clipped", "model clipped", "decode clipped@test"}
    (examples / "clipped.py").write_text(
        "def scores(frames, mixtures, limit):\n    return frames\n"
    )
    assert (
        "clipped.py: `scores` must return shape"
        in streamfuse(tmp_path, *command, succeeds=False).stderr
    )


def test_init_writes_a_configuration_once(tmp_path):
    streamfuse(tmp_path, "init")
    assert (tmp_path / "config.yaml").read_text() == (ROOT / "config.yaml").read_text()
    assert "already exists" in streamfuse(tmp_path, "init", succeeds=False).stderr
