"""Models that come from elsewhere: an earlier release, or another person."""

import shutil
from functools import cache

import pytest
from changes import TABLES
from support import (
    RATE,
    ROOT,
    read_rows,
    result_files,
    speech,
    streamfuse,
    tiny_config,
    write_config,
    write_project,
)

from streamfuse import api
from streamfuse.storage.hdf5 import load_arrays, save_arrays

OWN = """from streamfuse import api
def features(samples, rate):
    return api.features(samples, rate, "cmn")
"""
FOREIGN = OWN + "open('ran', 'w').close()\n"
FORMAT_1 = ROOT / "tests/data/format-1"
AUDIO = "corpus/audio/m1/0.wav"


def test_a_model_of_format_1_gives_the_words_that_it_gave():
    rows = api.load_results(FORMAT_1, "utterances").query("snr == 'clean'")
    recorded = [row for row in rows.itertuples() if (FORMAT_1 / row.utterance).exists()]
    assert len(recorded) == 6
    for row in recorded:
        audio = api.read_audio(FORMAT_1 / row.utterance)
        assert api.load_recogniser(FORMAT_1, row.method).transcribe(*audio) == row.hypothesis


def test_a_run_takes_over_a_folder_of_format_1(tmp_path):
    for name in ("old", "new"):
        write_project(tmp_path / name, methods=["cmn"], snrs=[5])
    folder = shutil.copytree(FORMAT_1, tmp_path / "old/results/tiny")
    for name in ("old", "new"):
        streamfuse(tmp_path / name, "run", TABLES)
    assert result_files(tmp_path / "old") == result_files(tmp_path / "new")
    assert [path.name for path in folder.glob("models/*.h5")] == ["cmn.h5"]
    assert (folder / "README.md").exists()
    for name in ("accuracy.csv", "models/rejection.h5"):
        assert (folder / ".before-upgrade" / name).read_bytes() == (FORMAT_1 / name).read_bytes()


def test_released_models_give_their_words(shared):
    noise, noise_rate = api.read_audio(shared / "data/noisex/factory1.wav", max_s=300)
    release, load = shared / "released/aa36fd5", cache(api.load_recogniser)
    rows = read_rows(release / "words.csv")
    assert len(rows) == 220
    for row in rows:
        samples, rate = api.read_audio(shared / "data" / row["file"])
        if row["snr"] != "clean":
            samples = api.mix(samples, noise, float(row["snr"]), rate, noise_rate)
        recogniser = load(release / row["experiment"], row["method"])
        assert recogniser.transcribe(samples, rate) == row["words"], row


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    write_project(folder := tmp_path_factory.mktemp("own"))
    (folder / "own.py").write_text(OWN)
    methods = {"own": {"streams": [{"model": "own.py"}]}}
    write_config(folder, tiny_config(methods=["own"], snrs=["clean"]) | {"methods": methods})
    streamfuse(folder, "run", TABLES)
    return folder


@pytest.fixture
def copied(built, tmp_path):
    """The project, but with a model whose code is not that of own.py."""
    model = shutil.copytree(built, tmp_path / "copy") / "results/tiny/models/own.h5"
    description, arrays = load_arrays(model)
    description["method"]["sources"]["own.py"] = FOREIGN
    save_arrays(model, description, arrays)
    return tmp_path / "copy"


def test_the_users_own_code_runs_unasked_from_any_folder(built, here):
    assert streamfuse(built, "transcribe", "results/tiny", AUDIO).stdout == f"{AUDIO}\tone\n"
    assert api.load_recogniser(built / "results/tiny").transcribe(speech("one"), RATE) == "one"


@pytest.mark.parametrize(
    "command", [["transcribe", "results/tiny", AUDIO], ["export", "results/tiny"]]
)
def test_other_code_runs_only_with_trust(copied, command):
    assert "--trust" in streamfuse(copied, *command, succeeds=False).stderr
    assert not (copied / "ran").exists()
    streamfuse(copied, *command, "--trust")
    assert (copied / "ran").exists()


def test_a_file_that_came_with_the_model_does_not_vouch_for_it(copied, here, monkeypatch):
    for folder in (copied, copied / "results/tiny"):
        (folder / "own.py").write_text(FOREIGN)
    for working_folder in (here, copied / "results/tiny"):
        monkeypatch.chdir(working_folder)
        with pytest.raises(api.InputError, match="trust=True"):
            api.load_recogniser(copied / "results/tiny")
    assert list(here.rglob("ran")) == []


def test_nor_does_a_file_of_its_project_that_it_names_from_outside(copied, here):
    description, arrays = load_arrays(model := copied / "results/tiny/models/own.h5")
    description["method"]["sources"] = {"copy/own.py": FOREIGN}
    save_arrays(model, description, arrays)
    (copied / "own.py").write_text(FOREIGN)
    with pytest.raises(api.InputError, match="--trust"):
        api.load_recogniser("copy/results/tiny")
