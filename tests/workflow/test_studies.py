"""Both studies with every method, on a tiny synthetic corpus, and what users do afterwards."""

import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from urllib.parse import unquote

import numpy as np
import pytest
from support import read_rows, speech, streamfuse, with_beam, write_audio, write_config

from streamfuse import api
from streamfuse.methods.recogniser import Recogniser
from streamfuse.storage.store import Store
from streamfuse.studies import STUDIES

TINY = {"sample_rate": 8000, "mixtures": 2, "noises": ["workshop"]}
QUICK = {"network": {"steps": 60}}
CONFIG = {
    "experiments": {
        "demo-digits": TINY
        | {"snrs": ["clean", 10], "corpus": {"utterances": {"train": 150, "dev": 14, "test": 30}}},
        "demo-grid": TINY
        | {
            "snrs": ["clean", 6],
            "corpus": {"utterances": {"train": 200, "dev": 7, "test": 20}},
            "methods": [*STUDIES["joshi"].methods[:-1], "mva", "md-oracle", "led-by-cmn"],
        },
    },
    "methods": {
        "adaptive": QUICK,
        "led-by-cmn": {
            "lead": "cmn",
            "beam": np.inf,
            "streams": [{"model": "ratemap"}, {"model": "cmn"}],
        },
    },
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a user's folder")
    write_config(folder, CONFIG)
    (folder / "printed").write_text(streamfuse(folder, "run").stdout)
    return folder / "results"


def test_every_cell_is_filled_and_learnt(results):
    table = api.load_results(results)
    assert " ".join(table.columns) == (
        "experiment method origin noise snr words hits substitutions deletions insertions "
        "accuracy ci_low ci_high published"
    )
    assert table.groupby("origin").size().to_dict() == {
        "paper": 28,
        "extension": 14,
        "reference": 2,
    }
    np.testing.assert_allclose(
        table.accuracy, 100 * (table.hits - table.insertions) / table.words, atol=0.006
    )
    runs = api.load_results(results / "demo-digits", "runs")
    # Textbook subtraction harms even clean synthetic speech, whose background is steady noise.
    for clean in (table.query("experiment == 'demo-grid'"), runs.query("reading == 'mel-gentle'")):
        assert clean[clean.snr == "clean"].accuracy.min() > 60
    noisy = table[table.snr != "clean"].set_index(["experiment", "method"]).accuracy
    assert noisy["demo-digits", "adaptive"] > noisy["demo-digits", "baseline"] + 10
    assert noisy["demo-grid", "vts"] > noisy["demo-grid", "mfcc"] + 10
    assert noisy["demo-grid", "md-oracle"] > noisy["demo-grid", "rate32"] + 10


def test_the_papers_tables_say_that_they_are_synthetic(results):
    names = {
        "demo-digits": ["zhang-table-1", "zhang-table-2", "sensitivity"],
        "demo-grid": ["joshi-table-1", "joshi-table-2", "joshi-table-5"],
    }
    for experiment, tables in names.items():
        assert all(
            "Synthetic" in (results / experiment / f"tables/{name}.tex").read_text()
            for name in tables
        )
    assert (results / "demo-digits/figures/zhang-figure-1.pdf").stat().st_size > 1000
    assert "(90.6)" in (results / "demo-digits/tables/zhang-table-1.md").read_text()
    printed = (results.parent / "printed").read_text()
    assert all(
        text in printed
        for text in (
            "not a replication",
            "flatters",
            "heard generated noise",
            "results/report.html",
        )
    )


def test_rankings_and_tuned_values_are_published(results):
    ranked = {row["method"] for row in read_rows(results / "demo-grid/rankings.csv")}
    assert ranked == {"mfcc", "cmn", "md", "cor-md-mfcc", "cor-md-cmn"}
    tuned = read_rows(results / "demo-digits/tuned.csv")
    assert {row["reading"] for row in tuned} == {"power", "mel-gentle"}
    record = json.loads((results / "demo-grid/provenance.json").read_text())
    assert (record["seed"], record["configuration"]["mixtures"], record["versions"]["numpy"]) == (
        1,
        2,
        np.__version__,
    )


def test_each_tested_claim_has_a_figure_and_a_verdict_under_both_readings(results):
    for experiment, claims, tested in (("demo-digits", 6, 6), ("demo-grid", 7, 6)):
        assert len(read_rows(results / experiment / "tables/readings.csv")) == 2 * claims
        assert len(list(results.glob(f"{experiment}/figures/claim-*.svg"))) == tested
    for page, shown in (("report.html", False), ("demo-grid/report.html", True)):
        assert ("overtakes" in (results / page).read_text()) == shown


def test_every_link_in_the_reports_is_a_local_file(results):
    class Links(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found.extend(
                page.parent / unquote(v)
                for k, v in attributes
                if k in ("href", "src") and not v.startswith(("#", "data:"))
            )

    found = []
    for page in results.rglob("report.html"):
        Links().feed(page.read_text())
    assert len(found) > 60
    assert [path for path in found if not path.is_file()] == []


def test_the_default_beam_costs_no_accuracy(results):
    for path in results.glob("*/models/*.h5"):
        pruned = Recogniser.load(path)
        if path.stem == "md-oracle":
            continue
        exact = with_beam(pruned, np.inf)
        mixtures = Store(next(path.parents[1].glob("cache/seed-1/mix/*.h5")))
        net_hits = [0, 0]
        for said, samples in zip(mixtures.utterances, mixtures, strict=True):
            for index, recogniser in enumerate((pruned, exact)):
                counts = api.score(" ".join(said.words), recogniser.transcribe(samples, 8000))
                net_hits[index] += counts.hits - counts.insertions
        assert net_hits[0] >= net_hits[1], path


def test_transcribe_resamples_and_goes_on_after_a_bad_file(results, tmp_path):
    write_audio(tmp_path / "a b.wav", 0.1 * speech("seven one", rate=44100), 44100)
    done = streamfuse(
        tmp_path, "transcribe", results / "demo-digits", "gone.wav", "a b.wav", succeeds=False
    )
    assert (done.stdout, done.stderr) == (
        "a b.wav\tseven one\n",
        "gone.wav: No such file or directory\n",
    )
    done = streamfuse(
        tmp_path, "transcribe", results / "demo-digits", "a b.wav", "--method", "x", succeeds=False
    )
    assert "It has adaptive, baseline" in done.stderr


@pytest.mark.parametrize("length", [1, 8000])
def test_every_method_scores_digital_silence(results, length):
    for path in set(results.glob("*/models/*.h5")) - {results / "demo-grid/models/md-oracle.h5"}:
        recogniser = Recogniser.load(path)
        score = recogniser.decode(recogniser.features(np.zeros(length, "f"))).score
        assert np.isfinite(score) if length > 1 else score == -np.inf, path


def test_export_writes_htk_features_and_unclipped_audio(results, tmp_path):
    streamfuse(tmp_path, "export", results / "demo-grid", "--output", "out")
    [first, *_] = read_rows(tmp_path / "out/workshop@6.csv")
    audio = api.read_audio(tmp_path / f"out/audio/workshop@6/{first['file']}.wav")
    written = np.fromfile(
        tmp_path / f"out/features/workshop@6/{first['file']}.mfc", ">f4", offset=12
    )
    np.testing.assert_equal(written.reshape(-1, 39), api.features(*audio, "mfcc-e"))
    assert (
        "already exists"
        in streamfuse(
            tmp_path, "export", results / "demo-grid", "--output", "out", succeeds=False
        ).stderr
    )


@pytest.mark.skipif(not shutil.which("HVite"), reason="needs HTK's HVite on PATH")
@pytest.mark.parametrize(
    ("experiment", "method"), [("demo-grid", "mfcc"), ("demo-digits", "baseline")]
)
def test_hvite_finds_our_words(results, tmp_path, experiment, method):
    streamfuse(tmp_path, "export", results / experiment, "--method", method, "--output", "out")
    subprocess.run(
        "HVite -H hmmdefs -S test.scp -i found.mlf -o ST -w wdnet dict hmmlist".split(),
        cwd=tmp_path / "out",
        check=True,
    )
    theirs = re.findall(r'\.rec"\n(.*?)\n\.\n', (tmp_path / "out/found.mlf").read_text(), re.DOTALL)
    ours = api.load_results(results / experiment, "utterances").query(
        "method == @method and snr == 'clean'"
    )
    assert [text.replace("\n", " ") for text in theirs] == ours.hypothesis.tolist()
