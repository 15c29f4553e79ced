"""Vector Taylor series compensation of a clean MFCC model (Acero and others 2000).

Arrays have the Gaussians on their last axis: means and variances are (3, 13, gaussians).
"""

from typing import NamedTuple

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import kernel
from streamfuse.features.cepstra import MFCC_DCT
from streamfuse.features.noise_estimate import noise_frames
from streamfuse.front_ends import Frames
from streamfuse.hmm.forward_backward import visits_of
from streamfuse.hmm.gaussian import gaussian_scorer
from streamfuse.hmm.model import SILENCE_STATES, Mixtures
from streamfuse.hmm.scorer import Scorer
from streamfuse.hmm.statistics import split_sums, sums_over
from streamfuse.likelihoods import Likelihood, Scored, Scoring

SIZE = len(MFCC_DCT)
INVERSE_DCT = np.linalg.pinv(MFCC_DCT)
# F = C diag(s) C+ is linear in s, so all Jacobians are one matrix product.
JACOBIAN_BASIS = np.einsum("ik,kj->ijk", MFCC_DCT, INVERSE_DCT).reshape(SIZE * SIZE, -1)
LOUD_PERCENTILE = 95
NEWTON_STEPS = 2
RIDGE_FRAMES = 2
NOISE_VARIANCE_FLOOR = 0.3  # of the clean Gaussians' mean variance


class Environment(NamedTuple):
    noise: Array  # (13,)
    noise_variances: Array  # (3, 13)
    channel: Array  # (13,)


@kernel
def _through_jacobians(
    f: Array, means: Array, variances: Array, noise_variances: Array
) -> tuple[Array, Array]:
    """G mu for the dynamic means, and (G*G) var_x + (F*F) var_n, with G = I - F."""
    moved, spread = means.copy(), variances.copy()
    for i in range(SIZE):
        for block in range(3):
            mean, variance = moved[block, i], spread[block, i]
            # G*G differs from F*F only on the diagonal.
            for g in range(len(variance)):
                variance[g] -= (f[i, i, g] + f[i, i, g]) * variance[g]
            for j in range(SIZE):
                slopes, clean, noise = f[i, j], variances[block, j], noise_variances[block, j]
                for g in range(len(variance)):
                    variance[g] += slopes[g] * slopes[g] * (clean[g] + noise)
                for g in range(len(mean) if block else 0):
                    mean[g] -= slopes[g] * means[block, j, g]
    return moved, spread


def compensate(
    means: Array, variances: Array, environment: Environment
) -> tuple[Array, Array, Array]:
    """Noisy means and variances, and F: the static means' Jacobian with respect to the noise."""
    speech = means[0] + environment.channel[:, None]
    u = INVERSE_DCT @ (environment.noise[:, None] - speech)
    softplus = np.maximum(u, 0) + np.log(1 + np.exp(-np.abs(u)))
    f = (JACOBIAN_BASIS @ np.exp(u - softplus)).reshape(SIZE, SIZE, -1)
    moved, spread = _through_jacobians(f, means, variances, environment.noise_variances)
    moved[0] = speech + MFCC_DCT @ softplus
    return moved, spread, f


def _blocks(rows: Array) -> Array:
    return np.ascontiguousarray(rows.T, np.float32).reshape(3, SIZE, -1)


def _outputs(cepstra: Array) -> Array:
    """Back to smoothed linear filter outputs."""
    return np.asarray(np.exp(cepstra[..., :SIZE] @ INVERSE_DCT.T))


class Vts:
    def __init__(self, clean: Mixtures) -> None:
        self.clean = clean
        self.means, self.variances = _blocks(clean.means), _blocks(clean.variances)
        speech = clean.owners >= SILENCE_STATES
        power = np.square(_outputs(clean.means[speech])).sum(axis=1)
        self.loud = np.percentile(
            power, LOUD_PERCENTILE, weights=clean.weights[speech], method="inverted_cdf"
        )
        self.typical = self.variances.mean(axis=2)

    def first_guess(self, frames: Array) -> Environment:
        """Noise from the edges, and a channel that only matches the level."""
        outputs = _outputs(frames)
        edges = frames[noise_frames(outputs, both_ends=True)].reshape(-1, 3, SIZE)
        noise = edges[:, 0].mean(axis=0)
        variances = np.square(edges - np.eye(3, 1, dtype=np.float32) * noise).mean(axis=0)
        loud = np.sort(np.square(outputs).sum(axis=1))[len(frames) * LOUD_PERCENTILE // 100]
        speech = max(loud - np.square(_outputs(noise)).sum(), 0.1 * loud)
        channel = MFCC_DCT.sum(axis=1) * np.float32(np.log(speech / self.loud) / 2)
        return Environment(noise, self._floored(variances), channel)

    def _floored(self, noise_variances: Array) -> Array:
        return np.asarray(
            np.maximum(noise_variances, NOISE_VARIANCE_FLOOR * self.typical), "float32"
        )

    def scorer(self, environment: Environment) -> Scorer:
        means, variances, _ = compensate(self.means, self.variances, environment)
        means, variances = (each.reshape(3 * SIZE, -1).T.copy() for each in (means, variances))
        return gaussian_scorer(self.clean._replace(means=means, variances=variances))

    def reestimate(self, environment: Environment, scorer: Scorer, path: Array) -> Environment:
        """Gauss-Newton steps on noise and channel, from the posteriors along a first path."""
        sums = sums_over(visits_of(path), scorer)
        used = np.flatnonzero(sums[:, 0] > 0.01)
        counts, first, second = split_sums(sums[used])
        counts, first, second = counts[:, 0], _blocks(first), _blocks(second)
        clean = self.means.take(used, axis=2), self.variances.take(used, axis=2)
        # The system is near singular on clean speech, where the noise has no effect.
        ridge = np.diag(np.tile(RIDGE_FRAMES / self.typical[0], 2))
        for _ in range(NEWTON_STEPS):
            means, variances, f = compensate(*clean, environment)
            residual = first - counts * means
            both = np.concatenate([f, np.eye(SIZE)[..., None] - f], axis=1)
            jacobian = both.transpose(1, 0, 2).reshape(2 * SIZE, -1)
            curvature = (jacobian * (counts / variances[0]).ravel()) @ jacobian.T
            step = np.linalg.solve(
                curvature + ridge, jacobian @ (residual[0] / variances[0]).ravel()
            )
            scatter = np.maximum(second - means * (first + residual), 0)
            seen, expected = (
                np.einsum("ijg,big->bj", f * f, each / variances)
                + RIDGE_FRAMES / environment.noise_variances
                for each in (scatter / variances, counts)
            )
            environment = Environment(
                (environment.noise + step[:SIZE]).astype(np.float32),
                self._floored(environment.noise_variances * seen / expected),
                (environment.channel + step[SIZE:]).astype(np.float32),
            )
        return environment


def build(mixtures: Mixtures) -> Scoring:
    vts = Vts(mixtures)

    def score(frames: Frames) -> Scored:
        guess = vts.first_guess(frames.values)
        scorer = vts.scorer(guess).on(frames.values)
        return Scored(
            scorer, lambda path: vts.scorer(vts.reestimate(guess, scorer, path)).on(frames.values)
        )

    return score


LIKELIHOOD = Likelihood(build, models=("mfcc",))
