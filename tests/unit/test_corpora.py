import json
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from streamfuse.config.schema import Corpus
from streamfuse.corpus.manifest import SPLITS
from streamfuse.corpus.reading import read_corpus
from streamfuse.corpus.synthetic import design_corpus
from streamfuse.corpus.vocabulary import GRID_STATES
from streamfuse.errors import InputError

TABLE = (
    "path,text,speaker,split\na/é 1.wav,zero one,Ann,train\nb.wav,one,Bo,dev\nc.wav,zero,Cy,test\n"
)


def read(kind, path, seed=1, **options):
    return read_corpus(Corpus(format=kind, path=str(path), **options).model_dump(), seed)


def touch(*paths):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def speakers(manifest):
    return {split: {each.speaker for each in manifest.of(split)} for split in SPLITS}


def table(content):
    touch("a/é 1.wav", "b.wav", "c.wav")
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read("table", "t.csv")


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.replace("zero", "Zero", 1).replace("zero", "  ZERO ").replace(" one", "   one."),
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r").encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        "sep=;\nMy recordings, May;;;\n;;;\n" + TABLE.replace(",", ";").replace("\n", "\n;;;\n\n"),
        TABLE.replace("path,text,speaker,split", "Path, TEXT, Speaker, Split").replace(
            "train", "TRAIN"
        ),
        TABLE.replace("a/é", "A\\É").replace("c.wav", "./C.WAV"),
        "".join(
            f',"{line.replace(",", chr(34) + "," + chr(34))}",notes\n'
            for line in TABLE.splitlines()
        ),
        "\n".join(TABLE.splitlines()[i] for i in (0, 3, 1, 0, 2)),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(here, saved):
    clean = table(TABLE)
    assert clean.of("train")[0][:3] == ("a/é 1.wav", "Ann", ("zero", "one"))
    assert table(saved) == clean


def test_each_bad_row_is_reported_with_its_line(here):
    rows = "d.wav,one, two,Di,train\ne.wav,,Ed,train\n"
    rows += "f.wav,one,Flo,eval\ng.wav,one,Gil,\nb.wav,one,Bo,test\n"
    causes = [
        "line 5: it has more cells",
        "line 6: it has no text",
        "line 7: split is 'eval'",
        "line 8: split is ''",
        "b.wav is listed twice",
    ]
    assert all(
        cause in found for cause, found in zip(causes, table(TABLE + rows).problems, strict=True)
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TABLE.replace("speaker", "who"), "no column named speaker"),
        (TABLE.replace("split", "text"), "two columns are named text"),
        (b"PK\x03\x04\x00\x00\x08", "not a text file"),
        (TABLE + "".join(f"{i}.wav,w{i},Ann,train\n" for i in range(999)), "1,001 different words"),
        (TABLE + "a.wav,one,Ann,train\n" * 500_000, "the limit is 500,000"),
    ],
    ids=range(5),
)
def test_an_unusable_table_is_refused(here, content, cause):
    with pytest.raises(InputError, match=cause):
        table(content)


@pytest.mark.parametrize(("people", "shared_speakers"), [(20, 0), (4, 4)])
def test_splits_are_made_by_speaker_where_there_are_enough(here, people, shared_speakers):
    rows = "".join(f"{i}.wav,{'rare' if i == 0 else 'one'},s{i % people}\n" for i in range(200))
    manifest = table("path,text,speaker\n" + rows)
    sizes, heard = Counter(each.split for each in manifest.utterances), speakers(manifest)
    assert (sizes["test"], sizes["dev"]) == (pytest.approx(40, abs=1), pytest.approx(18, abs=2))
    assert len(heard["train"] & heard["test"]) == shared_speakers
    assert read("table", "t.csv", seed=2).of("test") != manifest.of("test")


def kaldi(**files):
    Path("data").mkdir(exist_ok=True)
    for name, text in files.items():
        Path("data", name.replace("_", ".")).write_text(text)
    return read("kaldi", "data")


def test_kaldi_files_are_joined_by_id(here):
    touch("x/a b.wav", "b.wav")
    manifest = kaldi(
        wav_scp="b b.wav\na x/a b.wav\n", text="a ONE two\r\n\nb\ttwo\n", utt2spk="b Bo\na Al"
    )
    found = [(u.id, u.speaker, u.words, u.clips[0].source) for u in manifest.utterances]
    assert found == [("a", "Al", ("one", "two"), "x/a b.wav"), ("b", "Bo", ("two",), "b.wav")]
    assert manifest.problems == []


def test_kaldi_segments(here):
    manifest = kaldi(wav_scp="r r.wav", text="a one\nb two", segments="b r 1.5 2\na r 0 1.5")
    assert [u.clips[0] for u in manifest.utterances] == [("r.wav", (0, 1.5)), ("r.wav", (1.5, 2))]


def test_kaldi_pipes_duplicates_and_gaps_are_problems(here):
    problems = kaldi(
        wav_scp="a a.wav\nb touch ran |\na a.wav\n", text="a one\nb one\nc one"
    ).problems
    assert [
        "twice" in problems[0],
        "Write the audio file's path" in problems[1],
        "wav.scp has nothing" in problems[2],
    ] == [True] * 3
    assert not Path("ran").exists()


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("layout", ["tidigits/{0}", "disc_4.{1}.1/tidigits/{0}", "data/adults/{0}"])
def test_tidigits_in_every_layout(here, layout, case):
    sections = [layout.format("train", 1), layout.format("test", 2)]
    for section, group, person in product(sections, ["man", "woman", "boy"], "abcdefg"):
        touch(case(f"{section}/{group}/{person}{section[-1]}/z1oa.wav"))
    manifest = read("tidigits", ".")
    assert {each.words for each in manifest.utterances} == {("zero", "one", "oh")}
    assert [len(manifest.of(split)) for split in SPLITS] == [14, 4, 10]
    assert Counter(name.split("-")[0] for name in speakers(manifest)["test"]) == {
        "man": 5,
        "woman": 5,
    }
    assert manifest.left_out == ["14 files of children, whom the paper does not use"]


def test_grid_is_split_as_joshi_does(here):
    codes = [f"bbi{letter}{digit}n" for letter in "abcdefghij" for digit in "z1234"]
    touch(
        *(f"audio_25k/s{n}/{code}.wav" for n in range(1, 35) for code in codes),
        "__MACOSX/s1/._bbaf2n.wav",
    )
    manifest = read("grid", ".")
    assert [len(names) for names in speakers(manifest).values()] == [17, 3, 14]
    assert [len(manifest.of(split)) for split in SPLITS] == [17 * 50, 150, 560]
    assert ("bin", "blue", "in", "a", "zero", "now") in {each.words for each in manifest.utterances}
    assert (len(GRID_STATES), GRID_STATES["seven"], GRID_STATES["b"]) == (51, 10, 4)


def test_audiomnist_tests_five_men_and_five_women(here):
    touch(*(f"data/{n:02}/{digit}_{n:02}_0.wav" for n in range(60) for digit in range(10)))
    genders = {f"{n:02}": {"gender": "female" if n < 12 else "male"} for n in range(60)}
    Path("data/audioMNIST_meta.txt").write_text(json.dumps(genders))
    heard = speakers(read("audiomnist", "."))
    assert Counter(genders[name]["gender"] for name in heard["test"]) == {"female": 5, "male": 5}
    assert sum(map(len, heard.values())) == 60


def test_real_fsdd_uses_each_recording_once(shared):
    manifest = read("fsdd", shared / "data/fsdd")
    assert len({clip for each in manifest.utterances for clip in each.clips}) == 3000
    assert [sum(len(each.words) for each in manifest.of(split)) for split in SPLITS] == [
        2160,
        240,
        600,
    ]
    heard = speakers(read("fsdd", shared / "data/fsdd", test_speakers=["Theo"]))
    assert (heard["test"], len(heard["train"] - {"theo"})) == ({"theo"}, 5)


def test_real_grid_and_audiomnist(shared):
    heard = speakers(read("grid", shared / "data/grid"))
    assert "s1" in heard["train"]
    assert len(heard["test"] - heard["train"]) == 14
    digits = read("audiomnist", shared / "data/audiomnist")
    assert (sum(len(each.words) for each in digits.utterances), digits.problems) == (22, [])


def test_synthetic_sets_share_no_voice():
    heard = speakers(design_corpus(True, {"train": 60, "dev": 10, "test": 20}, 1))
    assert len(set.union(*heard.values())) == sum(map(len, heard.values())) > 40


def test_one_speaker_however_the_name_is_typed(here):
    manifest = table(TABLE.replace("Bo", "ann.").replace("Cy", "\uff21nn"))
    assert {each.speaker for each in manifest.utterances} == {"Ann"}


def test_stray_quotes_cannot_swallow_rows(here):
    [problem] = table(TABLE + 'd.wav,"go left,Di,train\ne.wav,then stop",Ed,train\n').problems
    assert "line 6: a quote" in problem


def test_utf8_is_never_taken_for_another_encoding(here):
    rows = "".join(f"{i}.wav,零,s{i % 3}\n" for i in range(200))
    assert {each.words for each in table("path,text,speaker\n" + rows).utterances} == {("零",)}


def test_a_kaldi_recipes_other_folders_and_paths(here, monkeypatch):
    touch("wav/a.wav", "data/eval/wav.scp", "data/train/text")
    Path("data/train/wav.scp").write_text("a wav/a.wav\nb wav/a.wav")
    Path("data/train/text").write_text("a one\nb ...")
    monkeypatch.chdir("data")
    manifest = read("kaldi", ".")
    assert [each.clips[0].source for each in manifest.utterances] == ["../wav/a.wav"]
    assert "eval: is this the test set?" in manifest.problems[0]
    assert "utterance b: text has nothing" in manifest.problems[1]


def test_choosing_test_speakers_moves_no_given_test_recording_into_training(here):
    table(TABLE + "d.wav,one,Di,test\n")
    chosen = speakers(read("table", "t.csv", test_speakers=["Di"]))
    assert chosen == {"train": {"Ann"}, "dev": {"Bo"}, "test": {"Di"}}
