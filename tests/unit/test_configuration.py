from pathlib import Path

import pytest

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
    assert [
        experiment[key] for key in ("snrs", "sample_rate", "mixtures", "states", "grammar")
    ] == [["clean", 7.5, -5], 20000, 3, 13, None]
    assert not experiment["corpus"]["pad"]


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
        ("study: zhang", "study: zang", "experiments.mine.study: 'zang' .* 'zhang' or 'joshi'"),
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
        ("    snrs", "    grammar: lop\n    snrs", "mine.grammar: 'lop' .* loop, grid, or a list"),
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
    assert (experiment["corpus"]["speakers"], experiment["grammar"]) == (
        ["010", "7"],
        [["yes", "no"], ["on"]],
    )


def test_missing_tidigits_says_where_to_get_it(here):
    with pytest.raises(InputError, match=r"(?s)LDC93S10.*tidigits=DIR.*\./run open.*no licence"):
        resolved("", "tidigits")
    assert resolved("", "tidigits", tidigits="corpus")["corpus"]["path"] == "corpus"


def test_a_path_wins_over_a_download_and_an_oracle_is_always_a_reference(here):
    methods = {"x": {"streams": [{"model": "ratemap", "likelihood": "oracle-mask"}]}}
    experiment = resolved(
        CLEAN + "    methods: [x]", noises={"white": {"path": "w.wav"}}, methods=methods
    )
    assert experiment["noises"][0] == {"name": "white", "path": "w.wav"}
    assert experiment["methods"][0]["origin"] == "reference"


def test_a_users_full_experiment_inherits_nothing_from_a_shipped_one(here):
    own = "experiments: {grid-s1: {study: joshi, corpus: {format: grid, path: Ann\u2019s}}}"
    experiment = resolved(own, "grid-s1")
    assert (experiment["mixtures"], experiment["corpus"]["speakers"]) == (32, [])
    assert experiment["corpus"]["path"] == "Ann\u2019s"
    assert resolved("experiments: {grid-s1: {snrs: [3]}}", "grid-s1")["mixtures"] == 4
