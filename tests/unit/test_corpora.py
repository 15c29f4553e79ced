import json
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from listing import read, speakers, touch

from streamfuse.corpus.formats import Corpus
from streamfuse.corpus.formats.synthetic import design
from streamfuse.corpus.manifest import SPLITS
from streamfuse.corpus.vocabulary import GRID_STATES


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
    sizes = {"train": 60, "dev": 10, "test": 20}
    heard = speakers(design(Corpus("synthetic", sizes=sizes, has_grid_sentences=True), 1))
    assert len(set.union(*heard.values())) == sum(map(len, heard.values())) > 40
