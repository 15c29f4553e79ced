"""The same words as another speaker might say them, made in the log filter-bank domain."""

import numpy as np

from streamfuse.arrays import Array
from streamfuse.network.curves import NEPERS_A_DB, colour, interpolated, ripple, wander, warped

# At full strength. Unitless ones are natural logarithms of factors.
SPEED, SPEED_WANDER = 0.35, 0.2
WARP, BEND_FILTERS = 0.15, 0.7
CONTRAST = 0.2
CHANNEL_DB, CHANNEL_WANDER_DB = 4, 1.75


def in_another_voice(
    logs: Array, path: Array, rate: int, strength: float, random: np.random.Generator
) -> tuple[Array, Array]:
    pace = random.uniform(-SPEED, SPEED) + SPEED_WANDER * wander(random, 3 * len(path), 12)[:, 0]
    times = np.cumsum(np.exp(strength * pace)) - np.exp(strength * pace[0])
    times = times[times < len(path) - 0.5]
    bends = ripple(random, strength * BEND_FILTERS)
    logs = warped(interpolated(logs, times), rate, strength * random.uniform(-WARP, WARP), bends)

    # How far formants stand out, and how far loud sounds stand above quiet ones.
    level, channel = logs.mean(axis=1, keepdims=True), logs.mean(axis=0) - logs.mean()
    formants, dynamics = np.exp(random.normal(0, strength * CONTRAST, 2)).tolist()
    logs = formants * (logs - level - channel) + dynamics * level + channel

    drift_db = strength * CHANNEL_WANDER_DB
    drifts = [colour(random, drift_db) + random.normal(0, drift_db * NEPERS_A_DB) for _ in range(3)]
    logs += colour(random, CHANNEL_DB) + wander(random, len(times), 20, 3) @ np.array(drifts)
    return logs, path[(times + 0.5).astype(int)]
