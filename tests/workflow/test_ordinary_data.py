"""Data as people have it: padded, offset, long, narrow or with unknown words. All synthetic."""

import shutil
from functools import cache
from itertools import product
from operator import itemgetter

import numpy as np
import pytest
from changes import TABLES
from support import (
    RATE,
    WORDS,
    read_rows,
    speech,
    streamfuse,
    tiny_config,
    with_beam,
    write_audio,
    write_config,
    write_noise,
    write_rows,
)

from streamfuse import api
from streamfuse.audio.assembly import padded
from streamfuse.audio.conditioning import conditioned
from streamfuse.audio.noises import generate
from streamfuse.audio.samples import resample
from streamfuse.results.scoring import total
from streamfuse.storage.store import Store

METHODS = ["baseline", "ss", "rejection", "cmn", "md", "cor-md-cmn", "vts"]
TEXTS = [*WORDS, *map(" ".join, product(WORDS, WORDS))]
SETS = ["train"] * 6 + ["dev", "test", "test"]  # by take


def write_corpus(folder, change=lambda samples, split: samples, rate=RATE, **experiment):
    rows = []
    for (take, split), text in product(enumerate(SETS), TEXTS):
        rows.append({"path": f"{take} {text}.wav", "text": text, "split": split})
        samples = change(speech(text, take=take), split)
        write_audio(folder / "corpus" / rows[-1]["path"], samples, rate)
    write_rows(folder / "corpus/table.csv", rows)
    write_noise(folder / "fan.wav")
    write_config(folder, tiny_config(**experiment))
    return rows


def prepared(folder, stage="prepare", name="test"):
    return Store(folder / f"results/tiny/cache/seed-1/{stage}/{name}.h5")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    write_corpus(folder := tmp_path_factory.mktemp("trained"), methods=METHODS)
    streamfuse(folder, "run", TABLES)
    return {method: api.load_recogniser(folder / "results/tiny", method) for method in METHODS}


@cache
def noisy(text, snr=10, take=7):
    noise = generate("workshop", np.random.default_rng(take), RATE)
    return api.mix(speech(text, take=take), noise, snr, RATE, offset=9999 * TEXTS.index(text))


def accuracy(recogniser, change):
    """Of 126 words, so that a point is more than one word that was near a tie."""
    return total(
        api.score(text, recogniser.transcribe(change(noisy(text, take=take)), RATE))
        for text, take in product(TEXTS, range(7, 13))
    ).accuracy


@cache
def lowest_plain_accuracy(recogniser):
    """Where the frames fall changes a few words by itself."""
    return min(accuracy(recogniser, itemgetter(slice(start, None))) for start in range(0, 80, 10))


SILENCES = {
    "zeros": lambda random, count: np.zeros(count),
    "dither": lambda random, count: random.integers(-1, 2, count) / 32768,
    "faint noise": lambda random, count: random.normal(0, 2e-4, count),
}
EDGES = [(0, 37), (142, 0), (142, 331), (399, 649), (RATE, 0), (0, 3 * RATE), (2 * RATE, RATE + 13)]


@pytest.mark.parametrize("kind", SILENCES)
@pytest.mark.parametrize(("before", "after"), EDGES)
def test_silence_at_the_edges_costs_no_method_more_than_two_points(trained, before, after, kind):
    random, silence = np.random.default_rng(before), SILENCES[kind]
    edges = silence(random, before), silence(random, after)
    assert lowest_plain_accuracy(trained["vts"]) > 90
    for method in METHODS:
        with_edges = accuracy(trained[method], lambda x: np.r_[edges[0], x, edges[1]])
        assert with_edges >= lowest_plain_accuracy(trained[method]) - 2, method


def test_padding_as_loud_as_an_8_bit_files_dither_is_removed(random):
    mixed = api.mix(speech(), random.normal(size=RATE), 10, RATE)
    dither = random.choice([-1, 0, 0, 0, 0, 1], RATE // 2) / 128
    heard = conditioned(np.r_[dither, mixed, dither].astype("f"), RATE)
    assert len(mixed) - 0.04 * RATE <= len(heard) <= len(mixed)


@pytest.mark.parametrize("pad", [False, True])
def test_a_run_hears_noisy_files_without_their_padding_and_adds_none(tmp_path, random, pad):
    originals = []

    def noisy_and_padded(samples, split):
        if split != "test":
            return samples
        originals.append(mixed := 0.5 * api.mix(samples, random.normal(size=RATE), 10, RATE))
        return np.pad(mixed, RATE // 4) if len(originals) % 2 else padded([mixed], RATE, random)

    corpus = {"format": "table", "path": "corpus/table.csv", "pad": pad}
    rows = write_corpus(tmp_path, noisy_and_padded, corpus=corpus)
    streamfuse(tmp_path, "run", "--until", "check")
    store = prepared(tmp_path)
    heard = {each.id: len(samples) for each, samples in zip(store.utterances, store, strict=True)}
    lengths = [heard[row["path"]] for row in rows if row["split"] == "test"]
    # Of 0.5 s of padding. Where it rumbles, a loud block of it can pass for the recording's edge.
    errors_s = np.sort(abs(np.subtract(lengths, [*map(len, originals)]))) / RATE
    assert errors_s[-2] <= 0.02
    assert errors_s[-1] <= 0.1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 4, 48])
def test_the_beam_loses_nothing_at_any_length(trained, method, count):
    ours = trained[method]
    unpruned = with_beam(ours, np.inf)
    pieces = [noisy(text, 5, take) for take, text in product(range(7, 11), TEXTS)]
    for start in range(0, len(pieces), count):
        joined = np.concatenate(pieces[start : start + count])
        assert ours.transcribe(joined, RATE) == unpruned.transcribe(joined, RATE)


def test_a_beam_that_a_model_stores_gives_way_on_a_long_recording(trained):
    cmn, minute = trained["cmn"], np.concatenate([noisy(text) for text in TEXTS * 4])
    pruned = with_beam(cmn, 250)
    assert pruned.transcribe(minute, RATE) == cmn.transcribe(minute, RATE)


@pytest.mark.parametrize("saved_at", [RATE, 44100])
def test_the_default_rate_is_not_above_the_recordings(tmp_path, saved_at):
    write_corpus(tmp_path, lambda x, _: resample(x, RATE, saved_at), saved_at, sample_rate=None)
    streamfuse(tmp_path, "run", "--until", "check")
    assert prepared(tmp_path).rate == RATE


def test_dc_leaves_a_runs_snr_alone(tmp_path):
    levels = []
    for dc in (0, 0.02):
        (folder := tmp_path / str(dc)).mkdir()
        write_corpus(folder, lambda samples, _, dc=dc: 0.1 * samples + dc)
        streamfuse(folder, "run", "--until", "mix")
        pairs = zip(prepared(folder), prepared(folder, "mix", "fan@10"), strict=True)
        levels.append([20 * np.log10((mixed - clean).std()) for clean, mixed in pairs])
    np.testing.assert_allclose(*levels, atol=0.1)


def test_unknown_words_and_silent_files_are_scored_and_listed(tmp_path):
    methods = {"quick": {"streams": [{"model": "network"}], "network": {"steps": 20, "members": 1}}}
    rows = write_corpus(tmp_path)
    write_config(tmp_path, tiny_config(methods=["mfcc", "quick"]) | {"methods": methods})
    for name, samples, text, split in [
        ("new.wav", speech("nine one"), "nine one", "test"),
        ("zeros.wav", np.zeros(RATE), "one", "test"),
        ("unsaid.wav", speech("two", take=11), "[noise]", "test"),
        ("room.wav", speech()[:1900], "<sil>", "train"),
    ]:
        write_audio(tmp_path / "corpus" / name, samples)
        rows.append({"path": name, "text": text, "split": split})
    write_rows(tmp_path / "corpus/table.csv", rows)
    printed = streamfuse(tmp_path, "run").stdout
    for listed in ("count as errors: nine.", "silence: zeros.wav.", "not words: <sil>, [noise]."):
        assert listed in printed
    clean = read_rows(tmp_path / TABLES)[0]
    assert (clean["method"], clean["snr"], clean["words"]) == ("mfcc", "clean", "45")
    assert int(clean["insertions"]) >= 1
    assert 40 < int(clean["hits"]) < 45
    streamfuse(tmp_path, "export", "results/tiny")


def test_the_audio_cases_are_read_or_refused(shared):
    folder = shared / "cases/audio"
    reference, rate = api.read_audio(folder / "ref.wav")
    for name in ("vbr16k.mp3", "phone.m4a", "piped.flac", "zero_0_0.wav", "antiphase.wav"):
        samples, own_rate = api.read_audio(folder / name)
        assert 0 <= len(samples) / own_rate - len(reference) / rate + 0.001 < 0.15, name
        assert samples.std() == pytest.approx(reference.std(), rel=0.2), name
    for name in ("cut.mp3", "bigheader_cut.wav"):
        with pytest.raises(api.InputError, match="cut short"):
            api.read_audio(folder / name)


@pytest.mark.slow
def test_the_corpus_cases_are_recognised(shared, tmp_path):
    cases = [path.parent for path in sorted(shared.glob("cases/*/config.yaml"))]
    assert len(cases) >= 12
    for case in cases:
        streamfuse(folder := shutil.copytree(case, tmp_path / case.name), "run")
        assert api.load_results(folder / "results").accuracy.min() > 90, case.name
