from itertools import product
from pathlib import Path

import pytest

from streamfuse.audio.noises import Noise
from streamfuse.config.loading import gather, validate
from streamfuse.config.resolving import check_names, resolve
from streamfuse.errors import InputError

CLEAN = """run: [mine]
experiments:
  mine:
    study: zhang
    corpus: {format: table, path: café/t.csv}
    noises: [white, hiss]
    snrs: [clean, 7.5, -5]
"""


def resolved(content, name="mine", **overrides):
    Path("config.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    settings = validate(gather([], overrides))
    check_names(settings)
    return resolve(settings, name)


def test_the_study_fills_in_the_rest(here):
    experiment = resolved(CLEAN)
    assert [(each.noise, each.snr_db) for each in experiment.conditions] == [
        ("none", None),
        *product(["white", "hiss"], [7.5, -5]),
    ]
    assert (experiment.rate.hz, experiment.mixtures, experiment.states) == (20000, 3, 13)
    assert experiment.grammar is None
    assert not experiment.corpus.pad


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("study: zhang", "Study: Zhang")
        .replace("experiments", "EXPERIMENTS")
        .replace("white", "White")
        .replace("clean", "Clean"),
        CLEAN.replace(
            "café/t.csv",
            "\u201ccafé\\t.csv\u201d".replace("\u201c", "\u2018").replace("\u201d", "\u2019"),
        ),
        CLEAN.replace("[mine]", "mine")
        .replace("[white, hiss]", "white, hiss")
        .replace("7.5", "7.5 dB"),
        "# title\n\n" + CLEAN + "noises:\nmethods:\n",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(here, saved):
    assert resolved(saved) == resolved(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("study: zhang", "study: zang", "experiments.mine.study: .*'zang'; allowed: joshi, zhang"),
        (
            "format: table",
            "format: tabel",
            "mine.corpus.format: .*'tabel'; allowed: .*kaldi.*table",
        ),
        (
            "run:",
            "methods: {x: {streams: [{model: mfcc, likelihood: gauss}]}}\nrun:",
            "methods.x.streams.0.likelihood: .*'gauss'; allowed: gaussian, .*vts, or a .py file",
        ),
        (
            "run:",
            "methods: {x: {streams: [{model: plp}]}}\nrun:",
            "methods.x.streams.0.model: .*'plp'; allowed: .*mfcc.*, or a .py file",
        ),
        ("run:", "seed: []\nrun:", "Configuration: seed: .*at least one"),
        ("run:", "seed: [1, two]\nrun:", "Configuration: seed.1: 'two' .* integer"),
        ("    snrs", "    seed: []\n    snrs", "experiments.mine.seed: .*at least one"),
        ("    snrs", "    readings: []\n    snrs", "experiments.mine.readings: .*at least one"),
        (
            "    snrs",
            "    readings: [c0]\n    snrs",
            "experiments.mine.readings: unknown name 'c0'; allowed: first, all, power",
        ),
        (
            "snrs:",
            "snr:",
            "experiments.mine: unknown key 'snr'; allowed: study, corpus, noises, snrs",
        ),
        ("run:", "sead: 1\nrun:", "unknown key 'sead'; allowed: run, seed"),
        ("7.5", "loud", "experiments.mine.snrs.1: 'loud' .* clean, or dB"),
        ("hiss", "pink", "experiments.mine.noises: unknown name 'pink'; allowed: hiss"),
        ("[mine]", "[yours]", "run: unknown name 'yours'; allowed: demo-digits"),
        ("    snrs", "    noises: [f16]\n    snrs", "line 7: noises appears twice"),
        ("    study: zhang\n", "", "experiments.mine.study: this key is required"),
        (
            "    snrs",
            "    grammar: lop\n    snrs",
            "mine.grammar: 'lop' .* loop, word, grid, or a list",
        ),
        ("path:", "utterances: {train: 9}, path:", "utterances does not apply to a table"),
        ("run:", "methods: {md: {options: {a: 1}}}\nrun:", "methods.md: options go only to"),
        ("  mine:", "  ../mine:", "a name must be"),
        (
            "run:",
            "methods: {x: {streams: [{model: cmn, likelihood: vts}]}}\nrun:",
            "methods.x.streams.0: .* needs the model mfcc",
        ),
        ("run:", "methods: {md: {beam: -1}}\nrun:", "methods.md.beam.0: -1 .* greater than 0"),
    ],
)
def test_a_mistake_gets_one_line_naming_the_key(here, old, new, message):
    with pytest.raises(InputError, match=message) as caught:
        resolved(CLEAN.replace(old, new))
    assert "\n" not in str(caught.value)


def test_words_and_names_that_yaml_would_retype_stay_text(here):
    experiment = resolved(
        CLEAN.replace("path:", "speakers: [010, 7], path:") + "    grammar: [[yes, No], [on]]\n"
    )
    assert (experiment.corpus.speakers, experiment.grammar) == (
        ["010", "7"],
        [["yes", "no"], ["on"]],
    )


def test_missing_tidigits_says_where_to_get_it(here):
    with pytest.raises(InputError, match=r"(?s)LDC93S10.*tidigits=DIR.*\./run open.*no licence"):
        resolved("", "tidigits")
    assert resolved("", "tidigits", tidigits="corpus").corpus.path == "corpus"


def test_a_path_wins_over_a_download_and_an_oracle_is_always_a_reference(here):
    methods = {"x": {"streams": [{"model": "ratemap", "likelihood": "oracle-mask"}]}}
    experiment = resolved(
        CLEAN + "    methods: [x]", noises={"white": {"path": "w.wav"}}, methods=methods
    )
    assert experiment.noises["white"] == Noise("w.wav")
    assert experiment.downloads == []
    assert experiment.contenders[0].origin == "reference"


def test_a_users_full_experiment_inherits_nothing_from_a_shipped_one(here):
    own = "experiments: {grid-s1: {study: joshi, corpus: {format: grid, path: Ann\u2019s}}}"
    experiment = resolved(own, "grid-s1")
    assert (experiment.mixtures, experiment.corpus.speakers) == (32, [])
    assert experiment.corpus.path == "Ann\u2019s"
    assert resolved("experiments: {grid-s1: {snrs: [3]}}", "grid-s1").mixtures == 4


@pytest.mark.parametrize(
    ("typed", "seeds"),
    [("7", [7]), ("[3, 1, 3]", [3, 1]), ("3,1, 3", [3, 1]), ("[1, 01]", [1]), ("0", [0])],
)
def test_each_seed_runs_once_in_the_order_given(here, typed, seeds):
    assert resolved(f"seed: {typed}\n{CLEAN}").seeds == seeds
    assert resolved(f"seed: 99\n{CLEAN}    seed: {typed}").seeds == seeds


@pytest.mark.parametrize("typed", ["first", "All", "[Mel-Gentle, first, all]"])
def test_each_reading_runs_once_however_it_is_named(here, typed):
    readings = resolved(f"{CLEAN}    readings: {typed}").readings
    assert readings[0] == "power"
    assert len(set(readings)) == len(readings)


def test_each_condition_has_a_label_of_its_own(here):
    """Labels name files, so two alike would share their results."""
    noises = {name: {"generator": "hiss"} for name in ("test", "clean", "a", "a-1")}
    content = CLEAN.replace("white, hiss", ", ".join(noises)).replace(
        "7.5, -5", "0, -0.0, 1, -1, 1.0 dB, 99.998, 99.999, 99.9991, 0.001"
    )
    labels = [each.label for each in resolved(content, noises=noises).conditions]
    assert len(set(labels)) == len(labels) == 1 + 4 * 6
