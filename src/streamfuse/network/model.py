"""A time-delay network that scores HMM states. JAX trains this code and NumPy decodes with it."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from streamfuse.arrays import Array
from streamfuse.features.filterbank import FILTERS
from streamfuse.network.curves import warped
from streamfuse.network.recipe import Network

INPUTS = 2 * FILTERS
STRIDE = 2  # hidden layers run at half the frame rate
DILATIONS = (1, 2, 3, 4, 6)
LOG_RANGE = 8.0  # below the utterance's level, where the input is floored
WARPS = (-0.08, 0, 0.08)
Weights = Mapping[str, Any]


def network_input(outputs: Array) -> Array:
    """Log filter outputs less the utterance's level, and less their own means."""
    level = np.sqrt(np.square(outputs).mean()) + 1e-10
    logs = np.log(outputs / level + np.float32(np.exp(-LOG_RANGE)))
    frames = np.hstack([(logs + 1.5) / 1.5, logs - logs.mean(axis=0)])
    return np.concatenate([frames, frames[len(frames) - len(frames) % STRIDE :]], dtype=np.float32)


def initial_weights(width: int, states: int, random: np.random.Generator) -> dict[str, Array]:
    shapes = {
        "input": (3 * STRIDE * INPUTS, width),
        **{f"hidden{layer}": (3 * width, width) for layer in range(len(DILATIONS))},
        "output": (width, STRIDE * states),
    }
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        weights[f"{name}_bias"] = np.zeros(outputs, np.float32)
    return weights


def logits(xp: ModuleType, weights: Weights, frames: Any, present: Any = 1) -> Any:
    """(frames, states). `present` is 0 in the gaps between the utterances of a batch."""

    def layer(name: str, x: Any, dilation: int) -> Any:
        edge = xp.zeros((dilation, x.shape[1]), x.dtype)
        x = xp.concatenate([edge, x * present, edge])
        taps = [x[: -2 * dilation], x[dilation:-dilation], x[2 * dilation :]]
        return xp.maximum(xp.concatenate(taps, axis=1) @ weights[name] + weights[f"{name}_bias"], 0)

    def normalised(x: Any) -> Any:
        x = x - x.mean(axis=1, keepdims=True)
        return x / xp.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-5)

    hidden = layer("input", frames.reshape(-1, STRIDE * INPUTS), 1)
    for index, dilation in enumerate(DILATIONS):
        hidden = hidden + layer(f"hidden{index}", normalised(hidden), dilation)
    return (normalised(hidden) @ weights["output"] + weights["output_bias"]).reshape(
        len(frames), -1
    )


def state_scores(arrays: Weights, outputs: Array, rate: int, network: Network) -> Array:
    """Log posteriors from (frames, 26) filter outputs, averaged over members and warps.

    They are not divided by the states' priors: development accuracy was better without.
    """
    logs = np.log(outputs + 1e-10)
    views = [
        network_input(np.exp(warped(logs, rate, w))) for w in (WARPS if network.warps else [0])
    ]
    members = [{name: each[i] for name, each in arrays.items()} for i in range(network.members)]
    mean = np.mean([logits(np, member, view) for member in members for view in views], axis=0)
    scores = mean[: len(outputs)]
    scores -= scores.max(axis=1, keepdims=True)
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))
