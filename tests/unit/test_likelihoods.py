"""Each kernel against its equation in plain NumPy."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm
from support import random_mixtures, states_of

from streamfuse.front_ends import Frames
from streamfuse.hmm import missing_data
from streamfuse.hmm.fusion import score_all
from streamfuse.hmm.gaussian import gaussian_scorer
from streamfuse.hmm.rough_mask import rough_mask_scores
from streamfuse.hmm.scorer import GAUSSIAN_KIND, TABLE, TABLE_KIND, fuse, kind_named
from streamfuse.likelihoods import LIKELIHOODS, soft_decision
from streamfuse.likelihoods.rejection import against_garbage, rejection_scorer
from streamfuse.methods.sensitivity import AlongPath, output_sensitivity, sensitivity_sums

FRAMES, GARBAGE = 37, 0.2 / 8.5


def computed(*scorers):
    return score_all(fuse(scorers), FRAMES, 4)


def expected(mixtures, cells):
    """`cells` gives (frames, gaussians, components) from a state's weights and distributions."""
    states = [(w, norm(mean, np.sqrt(variance))) for w, mean, variance in states_of(mixtures)]
    return np.log(np.transpose([cells(w, normal).prod(axis=2) @ w for w, normal in states]))


def with_rejection(mixtures, x):
    def cells(weights, normal):
        marginal = (weights @ normal.pdf(x))[:, None]
        kept = (marginal > GARBAGE) & (x > -4) & (x < 4.5)  # equation 3
        return np.where(kept, normal.pdf(x), GARBAGE)  # equation 1

    return expected(mixtures, cells)


@pytest.fixture
def mixtures(random):
    return random_mixtures(random)


@pytest.fixture
def x(random):
    return random.normal(0, 2.2, (FRAMES, 1, 8))


def test_gaussian(mixtures, x):
    scores = computed(gaussian_scorer(mixtures).on(x[:, 0]))
    np.testing.assert_allclose(
        scores, expected(mixtures, lambda _, normal: normal.pdf(x)), atol=1e-4
    )


def test_rejection(mixtures, x):
    assert (abs(x) > 4.5).any()
    scores = computed(rejection_scorer(mixtures, 0.2).on(x[:, 0]))
    np.testing.assert_allclose(scores, with_rejection(mixtures, x), atol=1e-4)


def test_soft_decision(mixtures, x, random):
    v = random.random(x.shape)
    scores = computed(
        against_garbage(soft_decision.KIND, mixtures, 0.2).on(np.c_[x[:, 0], v[:, 0]])
    )
    blended = expected(mixtures, lambda _, normal: v * normal.pdf(x) + (1 - v) * GARBAGE)
    np.testing.assert_allclose(scores, blended, atol=1e-4)


def test_soft_decision_with_a_mask_of_ones_is_gaussian(mixtures, x):
    soft = against_garbage(soft_decision.KIND, mixtures, 0.2).on(
        np.c_[x[:, 0] / 2, np.ones((FRAMES, 8))]
    )
    np.testing.assert_allclose(
        computed(soft), computed(gaussian_scorer(mixtures).on(x[:, 0] / 2)), atol=1e-3
    )


@pytest.mark.parametrize(
    ("name", "slope"), [("hard-mask", None), ("oracle-mask", None), ("soft-mask", 0.5)]
)
def test_missing_data(random, name, slope):
    mixtures, x = (
        random_mixtures(random, dimensions=16, centre=3),
        random.uniform(0.3, 6, (FRAMES, 1, 16)),
    )
    snr_db = random.normal(11, 7, (FRAMES, 8))
    reliable = expit(slope * (snr_db - 7)) if slope else snr_db > 7
    near = np.pad(reliable > 0.5, ((2, 2), (0, 0)), "edge")
    counts = np.all([near[k : k + FRAMES] for k in (0, 1, 3, 4)], axis=0)

    def cells(_, normal):
        y, m, density = x[..., :8], reliable[:, None], np.maximum(normal.pdf(x), 1e-4)
        mass = (normal.cdf(x) - normal.cdf(0))[..., :8]
        hard = np.where(m, density[..., :8], np.maximum(mass, 1e-4) / y)
        soft = np.maximum(m * normal.pdf(x)[..., :8] + (1 - m) * mass / y, 1e-4 / y)
        deltas = np.where(counts[:, None], density[..., 8:], 1)
        return np.concatenate([soft if slope else hard, deltas], axis=2)

    scoring = LIKELIHOODS[name].build(mixtures, threshold=7, **({"slope": slope} if slope else {}))
    scores = computed(scoring(Frames(x[:, 0], snr_db, distortion=None)).scorer)
    np.testing.assert_allclose(scores, expected(mixtures, cells), atol=0.003)


def test_rough_missing_data(random):
    mixtures = random_mixtures(random, [1, 3, 6, 2] * 5, dimensions=16, centre=3)
    x, reliable = random.uniform(0.3, 6, (FRAMES, 16)), random.random((FRAMES, 8)) < 0.7
    frames = missing_data.masked_frames(x, reliable, is_soft=False).astype("f")
    mask, z = (
        frames[:, None, 16:32],
        (x[:, None] - mixtures.means) / (2 * mixtures.variances) ** 0.5,
    )
    kept = -0.5 * np.log(2 * np.pi * mixtures.variances) - z.clip(-3, 3.0185) ** 2
    bounded = -((z - 0.55).clip(-3, 0) ** 2) * (np.arange(16) < 8)
    gaussians = np.log(mixtures.weights) + np.where(mask, kept, bounded).sum(axis=2)
    scores = rough_mask_scores(missing_data.missing_data_scorer(mixtures, is_soft=False), frames)
    best = np.maximum.reduceat(gaussians, mixtures.first[:-1], axis=1)
    np.testing.assert_allclose(scores, best, atol=1e-2)


def test_fusion_is_a_weighted_sum(mixtures, x, random):
    table, gaussian = random.normal(size=(FRAMES, 4)), gaussian_scorer(mixtures).on(x[:, 0])
    fused = computed(gaussian.weighted(0.5), TABLE.on(table).weighted(2))
    np.testing.assert_allclose(fused, 0.5 * computed(gaussian) + 2 * table, atol=1e-4)


def test_sensitivity_matches_finite_differences(random, x):
    streams, weights, path = (
        [random_mixtures(random) for _ in range(2)],
        (0.3, 0.7),
        random.integers(4, size=FRAMES),
    )
    powers = []
    for mixtures, weight in zip(streams, weights, strict=True):
        changes = [
            with_rejection(mixtures, x + d) - with_rejection(mixtures, x - d)
            for d in 1e-6 * np.eye(8)
        ]
        slopes = np.array(changes)[:, np.arange(FRAMES), path].T / 2e-6
        np.testing.assert_allclose(
            AlongPath.of(mixtures, 0.2, x[:, 0], path).gradient(), slopes, atol=1e-5
        )
        powers.append(np.square(weight * slopes).sum(axis=1))
    shares = output_sensitivity(
        [AlongPath.of(each, 0.2, x[:, 0], path).gradient() for each in streams], weights
    )
    np.testing.assert_allclose(shares[:, 0], powers[0] / sum(powers), atol=1e-5)


def test_equation_9_compares_each_frame_with_itself(random, x):
    path, weights = random.integers(4, size=FRAMES), (0.3, 0.7)
    full, sub = (AlongPath.of(random_mixtures(random), 0.2, x[:, 0], path) for _ in range(2))

    def share(kept, t):
        gradients = [full._replace(kept=kept).gradient(), sub.gradient()]
        return output_sensitivity(gradients, weights)[t, 0]

    lowerings = []
    for t, i in zip(*np.nonzero(~full.kept), strict=True):
        (restored := full.kept.copy())[t, i] = True
        lowerings.append(share(restored, t) - share(full.kept, t))
    sums = sensitivity_sums([full, sub], weights)
    assert sums.fullband_rejections == len(lowerings) > 20
    assert sums.fullband_lowering == pytest.approx(sum(lowerings))


def test_a_rejection_that_moves_the_weight_to_a_steeper_gaussian_is_an_exception():
    log_density, slopes = np.array([[[0, -9], [-5, 0]]]), np.array([[[3, 0], [0.1, 0]]])
    stream = AlongPath(np.full((1, 2), 0.5), log_density, slopes, np.array([[True, False]]))
    sums = sensitivity_sums([stream, stream._replace(kept=np.ones((1, 2), bool))], (0.5, 0.5))
    assert (sums.fullband_rejections, sums.exceptions) == (1, 1)
    assert sums.fullband_lowering < 0


def test_a_scorer_of_an_unknown_kind_is_not_scored_as_another(mixtures, x):
    unknown = gaussian_scorer(mixtures)._replace(kind=kind_named("unheard of"))
    with pytest.raises(ValueError, match="No likelihood has a kernel"):
        computed(unknown.on(x[:, 0]))


def test_each_kernel_has_a_kind_of_its_own():
    kernels = {each.kernel for each in LIKELIHOODS.survey.values() if each.kernel}
    kinds = [GAUSSIAN_KIND, TABLE_KIND, *(kernel.kind for kernel in kernels)]
    assert len(set(kinds)) == len(kinds) > 2
