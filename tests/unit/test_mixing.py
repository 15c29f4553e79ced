import numpy as np
import pytest
from scipy.ndimage import maximum_filter1d
from scipy.signal import lfilter
from support import RATE, speech

from streamfuse import api
from streamfuse.audio.level import active_level
from streamfuse.audio.noises import GENERATORS, generate
from streamfuse.audio.silence import without_silent_edges


def p56_db(samples):
    samples, decay = np.pad(samples.astype(float), (0, RATE // 2)), np.exp(-1 / (0.03 * RATE))
    envelope = lfilter([(1 - decay) ** 2], [1, -2 * decay, decay**2], abs(samples))
    held = maximum_filter1d(envelope, 1601, origin=800, mode="constant")
    thresholds = np.exp2(np.arange(-15, 0))
    thresholds = thresholds[thresholds < envelope.max()][::-1]
    levels = 10 * np.log10(samples @ samples / (held >= thresholds[:, None]).sum(axis=1))
    return np.interp(15.9, levels - 20 * np.log10(thresholds), levels)


def noise_db(mixed, clean):
    return 10 * np.log10(np.mean(np.square(mixed - clean, dtype=float)))


@pytest.mark.parametrize("gain", [1, 0.3, 0.02])
def test_level_kernel_matches_numpy(gain):
    samples = gain * speech("seven three")
    sound = without_silent_edges(samples, RATE)
    expected = p56_db(sound - sound.mean())
    assert 20 * np.log10(active_level(samples, RATE)) == pytest.approx(expected, abs=0.005)


def test_a_long_tone_is_active_throughout():
    assert active_level(np.sin(np.arange(60 * RATE)), RATE) == pytest.approx(0.5**0.5, rel=0.005)


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("snr", [20, 5, -5])
def test_measured_snr_is_the_one_asked_for(random, generator, snr):
    mixed = api.mix(speech(), generate(generator, random, RATE), snr, RATE, offset=12345)
    assert p56_db(speech()) - noise_db(mixed, speech()) == pytest.approx(snr, abs=0.05)


def test_loud_speech_does_not_clip(random):
    loud = speech() * 0.99 / abs(speech()).max()
    mixed = api.mix(loud, random.normal(size=RATE), -10, RATE)
    assert abs(mixed).max() > 1.1
    assert p56_db(loud) - noise_db(mixed, loud) == pytest.approx(-10, abs=0.05)


def test_more_silence_leaves_the_noise_level_alone(random):
    tight, noise = speech()[2000:-2000], random.normal(size=9 * RATE)
    levels = [noise_db(api.mix(x, noise, 10, RATE), x) for x in (tight, np.pad(tight, RATE))]
    assert levels[0] == pytest.approx(levels[1], abs=0.1)


@pytest.mark.parametrize("silence", [0, 3 * RATE])
def test_short_or_interrupted_noise_sounds_throughout(random, silence):
    noise = np.r_[random.normal(size=1600), np.zeros(silence), random.normal(size=800)]
    added = api.mix(speech(), noise, 10, RATE, offset=5000) - speech()
    stretches = [10 * np.log10(np.mean(part**2)) for part in np.array_split(added, 12)]
    np.testing.assert_allclose(stretches, p56_db(speech()) - 10, atol=1)


def test_silent_noise_is_refused():
    with pytest.raises(api.InputError, match="silent"):
        api.mix(speech(), np.zeros(RATE), 10, RATE)


def test_silence_and_clicks_mix_to_finite_samples(random):
    for samples in (np.zeros(RATE), np.eye(1, RATE, 99)[0]):
        assert np.isfinite(api.mix(samples, random.normal(size=RATE), 10, RATE)).all()


@pytest.mark.parametrize("zeros", [0, RATE])
def test_dc_counts_neither_as_speech_nor_as_noise(random, zeros):
    quiet, noise = 0.1 * speech(), random.normal(0, 0.1, 9 * RATE)
    offset = np.pad(quiet + 0.02, zeros)
    added = api.mix(offset, noise + 0.5, 15, RATE) - offset
    assert p56_db(quiet) - 20 * np.log10(added.std()) == pytest.approx(15, abs=0.1)
