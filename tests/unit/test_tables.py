"""Corpora as tables and JSON-lines manifests."""

import json
import math
import os
from pathlib import Path

import numpy as np
import pytest
from listing import clips, problems, read, speakers, touch
from support import RATE, write_audio

from streamfuse.corpus.manifest import Clip
from streamfuse.corpus.transcripts import words_of
from streamfuse.errors import InputError

TABLE = (
    "path,text,speaker,split\na/é 1.wav,zero one,Ann,train\nb.wav,one,Bo,dev\nc.wav,zero,Cy,test\n"
)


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
    assert (table(saved).utterances, table(saved).problems) == (clean.utterances, [])


def test_each_bad_row_is_reported_with_its_line(here):
    rows = "d.wav,one, two,Di,train\ne.wav,,Ed,train\n"
    rows += "f.wav,one,Flo,eval\ng.wav,one,Gil,\nb.wav,one,Bo,test\n"
    causes = [
        "line 5: it has more cells",
        "line 6: it has no text",
        "line 7: split is 'eval'",
        "line 8: split is ''",
        "b.wav: it is listed twice",
    ]
    assert all(
        cause in found for cause, found in zip(causes, problems(table(TABLE + rows)), strict=True)
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TABLE.replace("text", "said"), "no column named text"),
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


def test_one_speaker_however_the_name_is_typed(here):
    manifest = table(TABLE.replace("Bo", "ann.").replace("Cy", "\uff21nn"))
    assert {each.speaker for each in manifest.utterances} == {"Ann"}


def test_utf8_is_never_taken_for_another_encoding(here):
    rows = "".join(f"{i}.wav,零,s{i % 3}\n" for i in range(200))
    assert {each.words for each in table("path,text,speaker\n" + rows).utterances} == {("零",)}


def test_choosing_test_speakers_moves_no_given_test_recording_into_training(here):
    table(TABLE + "d.wav,one,Di,test\n")
    chosen = speakers(read("table", "t.csv", test_speakers=["Di"]))
    assert chosen == {"train": {"Ann"}, "dev": {"Bo"}, "test": {"Di"}}


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("column", ["text", "notes"])
def test_lone_quotes_swallow_no_rows(here, separator, column):
    rows = [{"path": f"{i}.wav", "text": "go", "notes": "-"} for i in range(9)]
    rows[2][column], rows[6][column] = '"go', 'go"'
    lines = [separator.join(cells) for cells in [rows[0], *(row.values() for row in rows)]]
    manifest = table("\n".join(lines))
    assert ([each.words for each in manifest.utterances], manifest.problems) == ([("go",)] * 9, [])


def test_a_quoted_cell_may_hold_a_line_break(here):
    [only] = table('path,text,speaker\nb.wav,"go,\nleft",Bo\n').utterances
    assert only.words == ("go", "left")


def test_common_voices_columns_and_folder(here):
    touch("clips/x.mp3")
    [only] = table("client_id\tpath\tsentence\tup_votes\nc1\tx.mp3\tGo!\t2\n").utterances
    assert (only.speaker, only.words, only.clips[0].source) == ("c1", ("go",), "clips/x.mp3")


def test_a_table_without_speakers_has_one_unknown_speaker(here):
    manifest = table("file_name,transcription\nb.wav,one\nc.wav,two\n")
    assert [each.speaker for each in manifest.utterances] == ["unknown"] * 2


@pytest.mark.parametrize(
    ("columns", "first", "second"),
    [
        ("offset,duration", "0,0.5", "0.5,1"),
        ("start,end", "0:00,0:00.5", '"0,5","1,5"'),
        ("start,stop", "0,4000", "4000,12000"),
        ("start,stop", '0,"4,000"', '"4,000","12,000"'),
        ("start,stop", "0,4 000", "4 000,12 000"),
        ("start,stop", "0.000,0.500", "0.500,1.500"),
        ("onset,offset", "0,0.5", "0.5,1.5"),
        ("offset,length", "0,0.5", "0.5,1"),
        ("startTime,endTime", "0,0.5", "0.5,1.5"),
        ("start,end,duration_ms", "0,0.5,500", "0.5,1.5,1000"),
        ("start_ms,end_ms", "0,500", "500,1500"),
    ],
)
def test_rows_may_be_spans_of_one_file(here, random, columns, first, second):
    write_audio("long.wav", random.normal(0, 0.1, 2 * RATE))
    manifest = table(f"path,text,{columns}\nlong.wav,one,{first}\nlong.wav,two,{second}\n")
    assert clips(manifest) == [Clip("long.wav", (0, 0.5)), Clip("long.wav", (0.5, 1.5))]
    assert manifest.problems == []


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("start,stop", "samples or in milliseconds"),
        ("offset,duration_ms", "only one of offset and duration_ms"),
        ("start,until", "a start but no end"),
    ],
)
def test_unclear_times_are_refused(here, columns, cause):
    write_audio("long.wav", np.zeros(9 * RATE))
    with pytest.raises(InputError, match=cause):
        table(f"path,text,{columns}\nlong.wav,one,0,2000\nlong.wav,two,2000,4000\n")


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("duration", "0.3"),
        ("subset", "digits"),
        ("start_time", "2024-03-01 10:00:00"),
        ("notes", '"first\nsecond, third, fourth"'),
    ],
)
def test_a_column_that_only_describes_the_file_is_ignored(here, column, cell):
    manifest = table(f"path,text,{column}\nb.wav,one,{cell}\n")
    assert (clips(manifest), manifest.problems) == ([Clip("b.wav")], [])


def test_a_channel_column_picks_the_channel(here):
    manifest = table("path,text,channel\nb.wav,one,A\nb.wav,two,B\n")
    assert clips(manifest) == [Clip("b.wav", channel=0), Clip("b.wav", channel=1)]


def test_json_lines(here):
    records = [
        {"audio_filepath": "b.wav", "text": "One", "offset": 1, "duration": 0.5},
        {"audio_filepath": "c.wav", "text": "", "offset": 2.5},
    ]
    manifest = table("\n".join([*map(json.dumps, records), "", '{"audio_filepath": ']))
    assert clips(manifest) == [Clip("b.wav", (1, 1.5)), Clip("c.wav", (2.5, math.inf))]
    assert [each.words for each in manifest.utterances] == [("one",), ()]
    assert problems(manifest) == ["t.csv, line 4: it is not one whole JSON object"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "čtyři tři pět šest"),
        ("cp1251", "один два три четыре"),
        ("cp1252", "zéro arrêt derrière"),
        ("cp932", "いち に さん よん"),
    ],
)
def test_a_code_page_gives_the_right_letters_and_is_named(here, encoding, words):
    rows = "".join(f"{i}.wav,{word}\n" for i, word in enumerate(words.split() * 9))
    manifest = table(f"path,text\n{rows}".encode(encoding))
    assert {each.words[0] for each in manifest.utterances} == set(words.split())
    assert list(manifest.guessed_encodings) == ["t.csv"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("एक दो।", "एक दो"),
        ("¿Qué? «oui» 零。一 نعم،", "qué oui 零 一 نعم"),
        ("Don\u2019t \u2018go\u2019", "don't go"),
        ("[noise] one <unk> {cough} two", "one two"),
        ("!SIL एक| one\u2013two twenty\u2011one", "एक one two twenty-one"),
        ("x-ray, 3.5 # -2", "x-ray 3.5 # -2"),
    ],
)
def test_punctuation_and_tags_are_not_words(text, words):
    assert words_of(text) == tuple(words.split())


def test_each_folder_is_listed_once_however_many_paths_are_mistyped(here, monkeypatch):
    touch(*(f"audio/{i}.wav" for i in range(50)))
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: listed.append(folder) or listdir(folder))
    manifest = table("path,text\n" + "".join(f"AUDIO/{i}.WAV,one\n" for i in range(100)))
    assert sum(os.path.exists(clip.source) for clip in clips(manifest)) == 50
    assert sorted(listed) == sorted(set(listed))
