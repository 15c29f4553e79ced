import numpy as np
import pytest
from gammatone.filters import erb_filterbank, make_erb_filters
from scipy.signal import lfilter
from support import RATE, ROOT, speech

from streamfuse import api
from streamfuse.features import cepstra, ratemap
from streamfuse.features.filterbank import filterbank, mel
from streamfuse.features.framing import with_deltas
from streamfuse.features.noise_estimate import noise_frames
from streamfuse.features.subtraction import distortion, subtract
from streamfuse.front_ends import FRONT_ENDS, Signal


@pytest.mark.parametrize("name", ["7_jackson_0", "bgia2s", "123_1pcle"])
def test_mfccs_match_htk(shared, name):
    expected = np.fromfile(shared / f"oracles/htk/{name}.mfc", ">f4", offset=12).reshape(-1, 39)
    audio = api.read_audio(next((shared / "data").rglob(f"{name}.wav")))
    np.testing.assert_allclose(api.features(*audio), expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize(("kind", "name"), [("mfcc-e", "e_d_a"), ("cmn-e", "e_d_a_z")])
def test_the_log_energy_matches_hcopy(kind, name):
    expected = np.fromfile(ROOT / f"tests/data/hcopy/{name}.mfc", ">f4", offset=12).reshape(-1, 39)
    audio = api.read_audio(ROOT / "tests/data/format-1/audio/f4/5.wav")
    np.testing.assert_allclose(api.features(*audio, kind), expected, atol=1e-3, rtol=0)


def spectrum_and_triangles(samples, rate):
    size = rate // 40
    frames = np.lib.stride_tricks.sliding_window_view(samples * 32768.0, size)[:: rate // 100]
    emphasised = frames - 0.97 * np.c_[frames[:, :1], frames[:, :-1]]
    spectrum = abs(np.fft.rfft(emphasised * np.hamming(size), n := 1 << (size - 1).bit_length()))
    position = mel(np.fft.rfftfreq(n, 1 / rate)) / mel(rate / 2) * 27
    return spectrum, np.maximum(1 - abs(position[:, None] - np.arange(1, 27)), 0)


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 20000, 25000, 48000])
def test_filterbank_kernel_matches_numpy(random, rate):
    samples = random.normal(0, 0.1, rate // 3).astype("f")
    spectrum, triangles = spectrum_and_triangles(samples, rate)
    np.testing.assert_allclose(filterbank(samples, rate), spectrum @ triangles, rtol=1e-3)


def test_deltas_are_the_regression(random):
    static = random.normal(size=(9, 3))
    c = np.pad(static, ((2, 2), (0, 0)), "edge")
    expected = (c[3:-1] - c[1:-3] + 2 * (c[4:] - c[:-4])) / 10
    np.testing.assert_allclose(with_deltas(static), np.c_[static, expected], atol=1e-6)


def test_sub_bands_meet_at_the_papers_edges():
    edges = 700 * np.expm1(mel(10000) * np.array([13, 14]) / 27 / 1127)
    assert edges.astype(int).tolist() == [1902, 2178]


def test_a_sub_band_ignores_the_other_half(random):
    outputs = random.uniform(10, 99, (20, 26)).astype("f")
    louder = outputs.copy()
    louder[:, 13:] *= random.uniform(1, 9, (20, 13))
    changed = (cepstra.band_cepstra(outputs) != cepstra.band_cepstra(louder)).any(axis=0)
    assert changed.tolist() == [True] * 24 + ([False] * 6 + [True] * 6) * 2


def test_cmn_ignores_gain(random):
    hum = random.normal(0, 0.01, len(speech()))
    loud, quiet = (api.features((speech() + hum) * gain, RATE, "cmn") for gain in (4, 1))
    np.testing.assert_allclose(loud, quiet, atol=2e-3)


def test_mva_is_normalisation_then_arma(random):
    frames = random.normal(3, 2, (30, 4)).astype("f")
    expected = (frames - frames.mean(0)) / frames.std(0)
    for t in range(2, 28):
        expected[t] = expected[t - 2 : t + 3].mean(0)
    np.testing.assert_allclose(cepstra.mva(frames), expected, atol=1e-5)


@pytest.mark.parametrize("rate", [16000, 25000])
def test_gammatone_gains_match_the_gammatone_package(rate):
    seconds, centres = np.arange(rate // 2) / rate, ratemap.centres_hz()
    assert centres[[0, -1]] == pytest.approx([50, 3850])
    for channel in np.flatnonzero(centres >= 200):
        filters = make_erb_filters(rate, centres[channel : channel + 1])
        for erbs in (-1, -0.5, 0, 0.5, 1):
            tone = np.sin(
                2
                * np.pi
                * (centres[channel] + erbs * 24.7 * (1 + 0.00437 * centres[channel]))
                * seconds
            )
            theirs = np.sqrt(2) * erb_filterbank(tone, filters)[0, rate // 4 :].std()
            ours = ratemap.envelopes(tone, rate)[25:, channel].mean() / 32768
            assert abs(20 * np.log10(ours / theirs)) < 0.5


def test_ratemap_kernel_matches_scipy(random):
    samples, decay = random.normal(0, 0.1, 2000), np.exp(-1 / (0.008 * RATE))
    for channel, hz in enumerate(ratemap.centres_hz()):
        pole = np.exp(2 * np.pi * (1j * hz - 1.019 * 24.7 * (1 + 0.00437 * hz)) / RATE)
        filtered = np.r_[0, 0, 0, samples] * 2 * (1 - abs(pole)) ** 4 * 32768
        for _ in range(4):
            filtered = lfilter([1], [1, -pole], filtered)
        expected = lfilter([1 - decay], [1, -decay], abs(filtered))[199:2000:80]
        np.testing.assert_allclose(
            ratemap.envelopes(samples, RATE)[:, channel], expected, rtol=1e-3
        )


def test_ratemap_frames_line_up_with_mfccs():
    burst = np.exp(-0.5 * ((np.arange(RATE) - 4100) / 150) ** 2) * np.sin(np.arange(RATE))
    envelopes, outputs = ratemap.envelopes(burst, RATE), filterbank(burst, RATE)
    assert len(envelopes) == len(outputs)
    assert envelopes.sum(axis=1).argmax() == outputs.sum(axis=1).argmax() == 50


def test_local_snr_finds_a_tone_in_noise(random):
    noise, hz = random.normal(0, 0.01, RATE), ratemap.centres_hz()[20]
    tone = 0.2 * np.sin(2 * np.pi * hz * np.arange(RATE) / RATE) * (np.arange(RATE) > 4000)
    for name, clean in (("ratemap", None), ("oracle", tone)):
        matrix = FRONT_ENDS[name].compute(Signal(tone + noise, RATE, clean=clean))
        snr = FRONT_ENDS[name].models["ratemap"].of(matrix).snr_db
        assert (snr[60:, 20] > 20).all()
        assert (snr[:45] > 7).mean() < 0.02


def test_noise_comes_from_the_start_unless_that_is_speech():
    level = np.ones((100, 1))
    level[50:70] = 0.8
    assert noise_frames(level).tolist() == list(range(20))
    level[:20] = 30
    assert noise_frames(level).tolist() == list(range(50, 70))


def test_subtraction_has_a_floor():
    assert subtract(np.array([10.0, 4.0]), np.array([3.0, 3.5]), 0.25).tolist() == [7, 1]


@pytest.mark.parametrize(
    ("name", "floor"), [("power", 0.01), ("power-gentle", 0.1), ("mel", 0.1), ("mel-gentle", 0.3)]
)
def test_each_subtraction_matches_its_equation(random, name, floor):
    samples = api.mix(speech("one two six"), random.normal(size=RATE), 10, RATE)
    spectrum, triangles = spectrum_and_triangles(samples, RATE)
    y = spectrum**2 if name.startswith("power") else spectrum @ triangles
    left = np.maximum(y - y[:20].mean(axis=0), floor * y)
    outputs = np.sqrt(left) @ triangles if name.startswith("power") else left
    computed = FRONT_ENDS[f"subtracted-{name}"].compute(Signal(samples, RATE))
    np.testing.assert_allclose(computed[:, :48], cepstra.band_cepstra(outputs), atol=2e-3)


def test_distortion_is_the_power_of_independent_errors(random):
    errors = random.normal(0, 0.5, (40000, 26)).astype("f")
    measured = cepstra.band_cepstra(np.exp(10 + errors)).var(axis=0)
    np.testing.assert_allclose(
        distortion(np.full((9, 26), 8.0), np.full(26, 4.0))[4], measured, rtol=0.06
    )


@pytest.mark.parametrize("name", FRONT_ENDS.names)
@pytest.mark.parametrize("length", [1, 4000])
def test_digital_silence_gives_finite_features(name, length):
    silence, front_end = np.zeros(length, "f"), FRONT_ENDS[name]
    clean = silence if front_end.needs_clean else None
    frames = front_end.compute(Signal(silence, RATE, floor=0.3, clean=clean))
    assert len(frames) == (1 if length == 1 else 48)
    assert np.isfinite(frames).all()
