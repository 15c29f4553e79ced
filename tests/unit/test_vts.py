import numpy as np
import pytest
from support import random_mixtures

from streamfuse.features.cepstra import MFCC_DCT
from streamfuse.likelihoods.vts import INVERSE_DCT, Environment, Vts, compensate

LEVEL = MFCC_DCT.sum(axis=1).astype(float)  # raises every log filter output by one


@pytest.fixture
def clean(random):
    return random.normal(0, 4, (3, 13, 1)), random.uniform(1, 3, (3, 13, 1))


@pytest.fixture
def heard(random):
    return Environment(
        random.normal(0, 4, 13), random.uniform(1, 3, (3, 13)), random.normal(size=13)
    )


def test_compensation_matches_the_equations(clean, heard):
    (means, variances), c = (each[..., 0] for each in clean), MFCC_DCT
    u = INVERSE_DCT @ (heard.noise - means[0] - heard.channel)
    f = c @ np.diag(np.exp(u) / (1 + np.exp(u))) @ INVERSE_DCT
    g = np.eye(13) - f
    noisy_means, noisy_variances, _ = compensate(*clean, heard)
    expected = [means[0] + heard.channel + c @ np.log1p(np.exp(u)), g @ means[1], g @ means[2]]
    np.testing.assert_allclose(noisy_means[..., 0], expected, atol=1e-4)
    np.testing.assert_allclose(
        noisy_variances[..., 0],
        variances @ (g * g).T + heard.noise_variances @ (f * f).T,
        atol=1e-4,
    )


@pytest.mark.parametrize("part", ["noise", "channel"])
def test_jacobians_match_finite_differences(clean, heard, part):
    def static(step):
        return compensate(*clean, heard._replace(**{part: getattr(heard, part) + step}))[0][0, :, 0]

    slopes = np.transpose([(static(step) - static(-step)) / 2e-4 for step in 1e-4 * np.eye(13)])
    f = compensate(*clean, heard)[2][..., 0]
    np.testing.assert_allclose(slopes, f if part == "noise" else np.eye(13) - f, atol=1e-5)


def test_without_noise_the_model_stays_clean(clean, heard):
    means, variances, _ = compensate(
        *clean, heard._replace(noise=-40 * LEVEL, channel=np.zeros(13))
    )
    np.testing.assert_allclose([means, variances], clean, atol=1e-4)


def test_in_overwhelming_noise_the_model_is_the_noise(clean, heard):
    means, variances, _ = compensate(*clean, heard._replace(noise=40 * LEVEL))
    np.testing.assert_allclose(means[..., 0], [40 * LEVEL, np.zeros(13), np.zeros(13)], atol=1e-3)
    np.testing.assert_allclose(variances[..., 0], heard.noise_variances, atol=1e-3)


def test_reestimation_moves_to_the_true_noise_and_channel(random, heard):
    mixtures = random_mixtures(random, [1] * 12, 39)
    mixtures.means[:, :13] += np.linspace(-4, 4, 12)[:, None] * LEVEL
    vts, path = Vts(mixtures), np.arange(1200) % 12
    means, variances, _ = compensate(vts.means, vts.variances, heard)
    frames = random.normal(means.reshape(39, -1).T[path], variances.reshape(39, -1).T[path] ** 0.5)
    wrong = heard._replace(noise=heard.noise + 2, channel=heard.channel - 2)
    found = vts.reestimate(wrong, vts.scorer(wrong).on(frames), path)
    np.testing.assert_allclose([found.noise, found.channel], [heard.noise, heard.channel], atol=0.4)
