"""Corpora of single words: their layouts, lists and speakers, and the keys `words` and `join`."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from listing import problems, read, speakers, touch

from streamfuse.api import InputError
from streamfuse.config.loading import gather, validate
from streamfuse.config.resolving import resolve
from streamfuse.corpus.check import word_problems
from streamfuse.corpus.manifest import SPLITS, UNKNOWN_SPEAKER
from streamfuse.export.htk import word_network
from streamfuse.hmm.graph import compile_grammar
from streamfuse.hmm.model import ONE_WORD, Lexicon
from streamfuse.storage.store import Entry

OFFICIAL = {"train": {"01", "02"}, "dev": {"03"}, "test": {"04"}}
NAMES = "ana ben cai dov eli fay gus hal ida jon kim lou".split()


def vocabulary(manifest):
    return {word for each in manifest.utterances for word in each.words}


@pytest.fixture
def arabic(here):
    """A partial copy, converted to FLAC."""
    root = Path("unzipped/repository")
    touch(root / "background_noise/boiler.wav")
    for name, group in zip(("train", "val", "test"), OFFICIAL.values(), strict=True):
        touch(*(root / f"dataset/{w}/{s}_NO_01.flac" for w in ("up", "zoom in") for s in group))
        rows = (f"dataset/{w}/{s}_NO_01.wav,{w}\n" for w in ("up", "zoom in", "no") for s in group)
        (root / f"{name}.csv").write_text("file,class\n" + "".join(rows))
    return root


@pytest.mark.parametrize("path", ["unzipped", "unzipped/repository", "unzipped/repository/dataset"])
def test_arabic_commands_have_their_official_sets(arabic, path):
    manifest = read("arabic-commands", path)
    assert (speakers(manifest), problems(manifest)) == (OFFICIAL, [])
    assert vocabulary(manifest) == {"up", "zoom_in"}


def test_a_list_may_be_saved_by_a_spreadsheet(arabic):
    text = (arabic / "test.csv").read_text().replace(",", ";").replace("/", "\\")
    (arabic / "test.csv").write_text("My list\n" + text.upper(), "utf-16", newline="\r\n")
    assert len(read("arabic-commands", arabic).of("test")) == 2


def test_a_file_that_no_list_has_is_not_trained_on(arabic):
    touch(arabic / "dataset/up/04_NO_02.wav")
    manifest = read("arabic-commands", arabic)
    assert speakers(manifest) == OFFICIAL
    assert "no list has it" in manifest.left_out[-1]


def test_faulty_lists_are_reported(arabic):
    (arabic / "test.csv").write_text("dataset/up/01_NO_01.wav,up\n")
    (arabic / "val.csv").write_text("file,class\n")
    empty, twice = problems(read("arabic-commands", arabic))
    assert "names no recordings" in empty and "in train.csv too" in twice
    (arabic / "val.csv").unlink()
    with pytest.raises(InputError, match=r"lacks val\.csv"):
        read("arabic-commands", arabic)
    for path in arabic.glob("*.csv"):
        path.unlink()
    assert "not the official" in read("arabic-commands", arabic).caveats[0]


def test_speech_commands_follow_their_lists_or_are_split_by_speaker(here):
    touch(*(f"{word}/{name}_nohash_0.wav" for word in ("yes", "no") for name in NAMES))
    touch("_silence_/1.wav", "_unknown_/cat_ana_nohash_0.wav.wav", "_background_noise_/tap.wav")
    manifest = read("speech-commands", ".")
    assert vocabulary(manifest) == {"yes", "no"}
    assert [len(names) for names in speakers(manifest).values()] == [9, 1, 2]
    for file, name in (("testing_list.txt", "ana"), ("validation_list.txt", "ben")):
        Path(file).write_text("".join(f"{w}/{name}_nohash_0.wav\n" for w in ("yes", "no", "cat")))
    expected = {"train": set(NAMES[2:]), "dev": {"ben"}, "test": {"ana"}}
    assert speakers(read("speech-commands", ".")) == expected


@pytest.mark.parametrize(
    ("layout", "count"),
    [
        ("{name}/1.wav", 12),
        ("{name}_1.mp3", 12),
        ("spk{n}_a.ogg", 12),
        ("{n}/a.wav", 12),
        ("{n}.wav", 0),
        ("{n}_a.wav", 0),
        ("take{n}_a.wav", 0),
        ("{word}_{n}.wav", 0),
        ("{word}{name}_1.wav", 0),
        ("session {n}/a.wav", 0),
        ("2024-01-{n:02}/a.wav", 0),
    ],
)
def test_speakers_are_taken_only_from_what_names_people(here, layout, count):
    for word, (n, name) in product(("yes", "no"), enumerate(NAMES, 1)):
        touch(f"{word}/" + layout.format(word=word, n=n, name=name))
    found = set().union(*speakers(read("words", ".")).values())
    assert len(found) == count or (not count and found == {UNKNOWN_SPEAKER})


def test_one_file_without_a_speaker_may_be_anyones(here):
    touch(*(f"{word}/{name}_1.wav" for word in ("yes", "no") for name in NAMES), "no/1.wav")
    assert speakers(read("words", "."))["test"] == {UNKNOWN_SPEAKER}


def test_word_folders_may_stand_in_folders_of_sets(here):
    for split, word in product(("Train", "val", "test"), ("Go left", "stop")):
        touch(f"c/{split}/{word}/1.wav")
    manifest = read("words", "c")
    assert [len(manifest.of(split)) for split in SPLITS] == [2, 2, 2]
    assert vocabulary(manifest) == {"go_left", "stop"}
    with pytest.raises(InputError, match="only one word, 'c'"):
        read("words", ".")


def test_words_and_join_work_on_a_table_of_single_words(here):
    rows = "".join(f"{w}{n}.wav,{w}\n" for w in ("a", "b", "c", "[noise]") for n in range(20))
    Path("t.csv").write_text("path,text\n" + rows)
    manifest = read("table", "t.csv", words=["a", "b"], join=True)
    assert vocabulary(manifest) == {"a", "b"}
    assert sum(len(each.clips) for each in manifest.utterances) == 40 > len(manifest.utterances)
    assert vocabulary(read("table", "t.csv", join=True)) == {"a", "b", "c"}
    with pytest.raises(InputError, match=r"no word 'd'\. It has a, b, c"):
        read("table", "t.csv", words=["d"])
    Path("t.csv").write_text(f"path,text\n{rows}x.wav,a b\n")
    with pytest.raises(InputError, match=r"corpus\.join needs one word.*x\.wav has 2"):
        read("table", "t.csv", join=True)


def resolved(corpus, **keys):
    given = {"study": "zhang", "corpus": {"format": "arabic-commands"} | corpus, **keys}
    return resolve(validate(gather([], {"experiments": {"x": given}}, use_local=False)), "x")


def test_the_grammar_follows_the_corpus_unless_it_is_given():
    assert resolved({}).grammar == ONE_WORD
    assert resolved({"join": True}).grammar is None
    assert resolved({}, grammar="loop").grammar is None
    assert resolved({"format": "fsdd"}).grammar is None
    assert resolved({"format": "fsdd", "join": False}).grammar == ONE_WORD


def test_a_name_with_a_space_is_one_word_in_every_key():
    found = resolved({"words": ["Zoom in"]}, states={"zoom in": 9}, grammar=[["zoom in", "up"]])
    assert (found.corpus.words, found.states) == (["zoom_in"], {"zoom_in": 9})
    assert found.grammar == [["zoom_in", "up"]]


def test_any_one_word_is_a_slot_of_the_vocabulary():
    lexicon = Lexicon({"a": 2, "b": 3})
    slot, transitions = [lexicon.words], lexicon.initial_transitions()
    np.testing.assert_equal(compile_grammar(lexicon, ONE_WORD), compile_grammar(lexicon, slot))
    networks = {word_network(lexicon, transitions, each, 0) for each in (ONE_WORD, slot)}
    assert len(networks) == 1
    sets = {split: [Entry(split, "x", ("a",))] for split in SPLITS}
    assert list(word_problems(sets, 2, ONE_WORD)) == []
    sets["test"].append(Entry("long", "x", ("a", "a")))
    assert [problem.place for problem in word_problems(sets, 2, ONE_WORD)] == ["long"]
