"""Drawn sets are even, and no recording is in two sets."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import example, given, settings
from hypothesis import strategies as st
from listing import read, speakers
from support import RATE, write_audio, write_rows

from streamfuse.corpus import splits
from streamfuse.corpus.manifest import Utterance

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def corpus(people, words, takes):
    return [
        Utterance(f"{word}_{person}_{take}", f"s{person}", (f"w{word}",), ())
        for person, word, take in product(range(people), range(words), range(takes))
    ]


def counts(utterances, split, labels):
    """Of each label in the set, including those that it lacks."""
    found = Counter({label: 0 for each in utterances for label in labels(each)})
    found.update(label for each in utterances if each.split == split for label in labels(each))
    return list(found.values())


@SEEDED
@given(st.integers(1, 9), st.integers(2, 20), st.integers(3, 8), st.integers(0, 99))
@example(people=6, words=10, takes=3, seed=1)
def test_words_and_speakers_are_spread_evenly(people, words, takes, seed):
    drawn = splits.complete(corpus(people, words, takes), seed)
    for split, spread in (("test", 1), ("dev", 2)):  # the test set has had its pick
        assert np.ptp(counts(drawn, split, lambda each: each.words)) <= spread
        assert np.ptp(counts(drawn, split, lambda each: [each.speaker])) <= spread
    for split in ("train", "test"):
        assert min(counts(drawn, split, lambda each: [*each.words, each.speaker])) > 0


@SEEDED
@given(st.integers(1, 9), st.integers(3, 12), st.integers(1, 5), st.integers(0, 99))
def test_an_uneven_corpus_of_strings_tests_and_trains_every_word(people, words, longest, seed):
    random, odds = np.random.default_rng(seed), 1 / np.arange(1, words + 1)
    texts = [
        random.choice(words, random.integers(longest) + 1, p=odds / odds.sum()) for _ in range(120)
    ]
    utterances = [
        Utterance(str(i), f"s{random.integers(people)}", tuple(map(str, text)), ())
        for i, text in enumerate(texts)
    ]
    drawn, heard = (
        splits.complete(utterances, seed),
        Counter(w for u in utterances for w in set(u.words)),
    )
    said = {s: {w for u in drawn if u.split == s for w in u.words} for s in ("train", "test")}
    assert said["train"] == set(heard)
    assert said["test"] == {word for word, count in heard.items() if count > 1}


@pytest.mark.parametrize("seed", range(10))
def test_whole_speakers_are_chosen_to_cover_the_words(seed):
    utterances = [u for u in corpus(20, 4, 2) if int(u.speaker[1:]) % 4 == int(u.words[0][1:])]
    drawn = splits.complete(utterances, seed)
    assert counts(drawn, "test", lambda each: each.words) == [2] * 4


@SEEDED
@given(st.integers(10, 40), st.integers(1, 10), st.integers(0, 2), st.integers(0, 99))
def test_many_unequal_speakers_give_sets_of_fair_sizes_with_every_word(people, each, giants, seed):
    """Each says only some of the ten words, and a few say far more than the others."""
    utterances = [
        Utterance(f"{person}_{k}_{take}", f"s{person}", (f"w{(person + 3 * k) % 10}",), ())
        for person, k in product(range(people), range(each))
        for take in range(30 if person < giants else 5)
    ]
    drawn = splits.complete(utterances, seed)
    for split in ("train", "test"):
        assert min(counts(drawn, split, lambda u: u.words)) > 0
    assert 0.1 <= np.mean([u.split == "test" for u in drawn]) <= 0.4


@pytest.mark.parametrize("seed", range(5))
def test_trimmed_sets_stay_even(seed):
    given_sets = [
        u._replace(split="dev" if u.speaker < "s4" else "test") for u in corpus(8, 10, 12)
    ]
    drawn = splits.trimmed(given_sets, 5, seed)
    assert counts(drawn, "dev", lambda each: each.words) == [30] * 10
    assert counts(drawn, "test", lambda each: each.words) == [2] * 10


@pytest.mark.parametrize(("people", "shared_speakers"), [(20, 0), (4, 4)])
def test_splits_are_made_by_speaker_where_there_are_enough(here, people, shared_speakers):
    rows = "".join(f"{i}.wav,{'rare' if i == 0 else 'one'},s{i % people}\n" for i in range(200))
    Path("t.csv").write_text("path,text,speaker\n" + rows)
    manifest = read("table", "t.csv")
    sizes, heard = Counter(each.split for each in manifest.utterances), speakers(manifest)
    assert (sizes["test"], sizes["dev"]) == (pytest.approx(40, abs=1), pytest.approx(18, abs=2))
    assert len(heard["train"] & heard["test"]) == shared_speakers
    assert read("table", "t.csv", seed=2).of("test") != manifest.of("test")


@pytest.mark.parametrize(
    ("name", "speaker", "coding"),
    [
        ("{} (1).wav", "s", {}),
        ("{}.flac", "other", {}),
        ("{}.sph", "other", {"format": "NIST"}),
        ("{}f.wav", "s", {"subtype": "FLOAT"}),
    ],
)
def test_copies_never_span_two_drawn_sets(here, random, name, speaker, coding):
    rows = []
    for i in range(30):
        write_audio(f"{i}.wav", random.normal(0, 0.1, RATE // 4))
        write_audio(name.format(i), soundfile.read(f"{i}.wav")[0], **coding)
        rows += [
            {"path": path, "text": f"w{i % 3}", "speaker": who}
            for path, who in ((f"{i}.wav", "s"), (name.format(i), speaker))
        ]
    write_rows("t.csv", rows)
    manifest = read("table", "t.csv")
    originals = [int(re.match(r"\d+", each.id)[0]) for each in manifest.utterances]
    assert (sorted(originals), len(manifest.left_out)) == (list(range(30)), 30)


def test_a_copy_with_a_codecs_padding_is_a_copy(here, random):
    samples = random.normal(0, 0.1, RATE)
    write_audio("a.wav", samples)
    write_audio("b.wav", np.r_[random.normal(0, 0.01, 1024), samples[:-9]])
    Path("t.csv").write_text("path,text\na.wav,one\nb.wav,one\n")
    assert read("table", "t.csv").left_out == ["b.wav: it is the same audio as a.wav"]


def test_where_sets_are_given_the_training_copy_is_left_out_and_listed(here, random):
    sets = {"a.wav": "train", "b.flac": "test", "c.wav": "train", "d.wav": "dev"}
    shared, rows = random.integers(-999, 999, RATE, np.int16), []
    for path, split in sets.items():
        write_audio(path, shared if path < "c" else random.normal(0, 0.1, RATE))
        rows.append({"path": path, "text": "one", "split": split})
    write_rows("t.csv", rows)
    manifest = read("table", "t.csv")
    assert [each.id for each in manifest.utterances] == ["b.flac", "c.wav", "d.wav"]
    assert manifest.left_out == ["a.wav: it is the same audio as b.flac of the test set"]
