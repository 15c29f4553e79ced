"""A cheap likeness of the missing-data likelihood, for all states at once.

A state scores as its best Gaussian. A value adds its share of the log peak, less the square of its
deviation, shifted and clipped. Lanes run across states, so that a missing delta costs nothing.
"""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.compute.lanes import WIDTH, Lanes, load, maximum, minimum, store
from streamfuse.hmm.scorer import Scorer

SHIFT = 0.55  # -min(z - 0.55, 0)^2 is within 0.5 of an unreliable cell's log mass
LIMIT = 3.0  # of a deviation, about where the exact score meets its floor


def across_states(scorer: Scorer) -> Array:
    """(blocks of states * Gaussians, values + 1, 3 * WIDTH): three terms, then the offsets.

    Every state gets the same even number of Gaussians, by repeating its last.
    """
    first, most = scorer.first, np.diff(scorer.first).max()
    states = np.pad(np.arange(len(first) - 1), (0, (1 - len(first)) % WIDTH)).reshape(-1, 1, WIDTH)
    gaussians = np.minimum(
        first[states] + np.arange(most + most % 2)[:, None], first[states + 1] - 1
    )
    offsets = np.tile(scorer.offsets[:, None, None], 3)
    terms = np.concatenate([scorer.terms[..., :3], offsets], axis=1)[gaussians]
    return np.ascontiguousarray(np.moveaxis(terms, 2, -1)).reshape(-1, terms.shape[3], 3 * WIDTH)


@helper
def _added(total: Lanes, terms: Array, i: int, heard: Array) -> Lanes:
    y, share, shift, most = heard[0], heard[1], heard[2], heard[3]
    z = minimum(maximum(load(terms, i, 0) * y + load(terms, i, WIDTH) - shift, -LIMIT), most)
    return total + share * load(terms, i, 2 * WIDTH) - z * z


@helper
def _best_of_two(one: Array, other: Array, columns: Array, heard: Array) -> Lanes:
    a, b = load(one, len(one) - 1, 0), load(other, len(other) - 1, 0)
    for k in range(len(columns)):
        a, b = _added(a, one, columns[k], heard[k]), _added(b, other, columns[k], heard[k])
    return maximum(a, b)


@kernel
def _raise_to_best(
    terms: Array, starts: Array, columns: Array, heard: Array, scores: Array
) -> None:
    gaussians = len(terms) * WIDTH // scores.shape[1]
    for g in range(0, len(terms), 2):
        one, other, state = terms[g], terms[g + 1], g // gaussians * WIDTH
        for t in range(len(scores)):
            values = slice(starts[t], starts[t + 1])
            best = _best_of_two(one, other, columns[values], heard[values])
            store(scores, t, state, maximum(load(scores, t, state), best))


def rough_mask_scores(scorer: Scorer, frames: Array) -> Array:
    """(frames, states), up to a term for each frame, from frames as `masked_frames` gives them."""
    values, masks = np.hsplit(frames[:, :-1], 2)
    is_cell = np.arange(values.shape[1]) < values.shape[1] // 2
    times, columns = np.nonzero(is_cell | (masks > 0))
    y, reliable = values[times, columns], masks[times, columns]
    # However loud a cell is, it keeps the unreliable share of its score.
    most = np.sqrt(reliable - np.log1p(-0.9997 * reliable))
    heard = np.stack([y, np.square(reliable), SHIFT * (1 - reliable), most], axis=1)
    starts, states = np.searchsorted(times, np.arange(len(frames) + 1)), len(scorer.first) - 1
    scores = np.full((len(frames), states + -states % WIDTH), -np.inf, np.float32)
    _raise_to_best(scorer.extra, starts, columns.astype(np.uint32), heard, scores)
    return scores[:, :states]
