"""Kaldi's data folders."""

import math
from pathlib import Path

import numpy as np
import pytest
from listing import clips, problems, read, touch
from support import RATE, write_audio

from streamfuse.audio.reading import read_compact
from streamfuse.corpus.manifest import Clip
from streamfuse.corpus.problems import grouped
from streamfuse.errors import InputError


def kaldi(**files):
    Path("data").mkdir(exist_ok=True)
    for name, text in files.items():
        Path("data", name.replace("wav_", "wav.")).write_text(text)
    return read("kaldi", "data")


def test_kaldi_files_are_joined_by_id(here):
    touch("x/a b.wav", "b.wav")
    manifest = kaldi(
        wav_scp="b b.wav\na x/a b.wav\n", text="a ONE two\r\n\nb\ttwo\n", utt2spk="b Bo\na Al"
    )
    found = [(u.id, u.speaker, u.words, u.clips[0].source) for u in manifest.utterances]
    assert found == [("a", "Al", ("one", "two"), "x/a b.wav"), ("b", "Bo", ("two",), "b.wav")]
    assert manifest.problems == []


def test_segments_with_an_open_end_and_a_channel(here):
    manifest = kaldi(wav_scp="r r.wav", text="a one\nb two", segments="b r 1.5 -1 1\na r 0 1.5")
    assert clips(manifest) == [Clip("r.wav", (0, 1.5)), Clip("r.wav", (1.5, math.inf), 1)]


def test_an_utterance_may_have_no_words(here):
    manifest = kaldi(wav_scp="a a.wav\nb b.wav\nc c.wav", text="a one\nb\nc [noise]")
    assert [each.words for each in manifest.utterances] == [("one",), (), ()]
    assert (manifest.problems, manifest.tags) == ([], {"[noise]"})


@pytest.mark.parametrize(
    ("pipe", "clip"),
    [
        ("flac -c -d -s 'a b.flac' |", Clip("a b.flac")),
        ("/kaldi/tools/sph2pipe -f wav -p -c 2 a.sph |", Clip("a.sph", channel=1)),
        ("sox a.mp3 -t wav -r 8k - |", Clip("a.mp3", rate=8000)),
        ("ffmpeg -v error -i a.m4a -ac 1 -f wav - 2>/dev/null |", Clip("a.m4a")),
        ("sph2pipe -f wav a.sph | sox -t wav - -t wav - remix 1 |", Clip("a.sph", channel=0)),
    ],
)
def test_a_pipe_that_only_converts_is_understood(here, pipe, clip):
    assert clips(kaldi(wav_scp=f"a {pipe}", text="a one")) == [clip]


@pytest.mark.parametrize(
    "pipe",
    [
        "touch ran |",
        "sox a.wav -t wav - speed 0.9 |",
        "sox -v 0.5 a.wav -t wav - |",
        "ffmpeg -i a.wav -ss 3 -f wav - |",
        "sph2pipe -t 0:1 a.sph |",
        "flac -cd a.flac; touch ran |",
        "flac -cd 'a.flac |",
    ],
)
def test_any_other_pipe_is_refused_once_and_never_run(here, pipe):
    names = [f"u{i}" for i in range(63)]
    manifest = kaldi(
        wav_scp="a a.wav\n" + "".join(f"{name} {pipe}\n" for name in names),
        text="".join(f"{name} one\n" for name in ["a", *names]),
    )
    cause, count = grouped(manifest.problems).splitlines()
    assert "no pipe is ever run" in cause
    assert "63 in all" in count
    assert not Path("ran").exists()


CALL = {"text": "a one\nb two", "segments": "a left 0 1\nb right 0 1"}


@pytest.mark.parametrize(
    "files",
    [
        {"wav.scp": "left sph2pipe -c 1 call.wav |\nright sph2pipe -c 2 call.wav |"},
        {
            "wav.scp": "left call.wav\nright call.wav",
            "reco2file_and_channel": "left call A\nright call B",
        },
    ],
)
def test_each_side_of_a_call_hears_its_own_channel(here, random, files):
    write_audio("call.wav", sides := random.integers(-999, 999, (RATE, 2), np.int16))
    heard = [
        read_compact(c.source, c.span_s, 9, c.channel)[0] for c in clips(kaldi(**CALL, **files))
    ]
    np.testing.assert_equal(heard, sides.T)


def test_two_sides_with_no_channels_given_are_refused(here):
    write_audio("call.wav", np.zeros((RATE, 2)))
    with pytest.raises(InputError, match="which channel is whose"):
        kaldi(**CALL, wav_scp="left call.wav\nright call.wav")


def test_duplicates_and_gaps_are_problems(here):
    twice, gap = problems(kaldi(wav_scp="a a.wav\na a.wav\n", text="a one\nc one"))
    assert "line 2: 'a' is listed twice" in twice
    assert "utterance c: wav.scp has nothing" in gap


def test_a_recipes_other_folders_and_paths(here, monkeypatch):
    touch("wav/a.wav", "data/eval/wav.scp", "data/train/text")
    Path("data/train/wav.scp").write_text("a wav/a.wav\nb wav/a.wav")
    Path("data/train/text").write_text("a one")
    monkeypatch.chdir("data")
    manifest = read("kaldi", ".")
    assert clips(manifest) == [Clip("../wav/a.wav")]
    assert "eval: is this the test set?" in problems(manifest)[0]
    assert "utterance b: text has nothing" in problems(manifest)[1]
