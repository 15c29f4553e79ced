"""Training the network with JAX, on one core."""

import os
from typing import Any

# XLA's sums, and so the weights' bits, would otherwise change with the number of cores.
os.environ.update(NPROC="1", JAX_PLATFORMS="cpu")

import jax
import jax.numpy as jnp
import numpy as np
import optax

from streamfuse.arrays import Array
from streamfuse.network.examples import NO_STATE, Examples
from streamfuse.network.model import STRIDE, Weights, initial_weights, logits

jax.config.update("jax_cpu_enable_async_dispatch", False)

BATCH_FRAMES = 2048
PEAK_RATE = 0.005
WEIGHT_DECAY = 0.05


def size_for(frames: int) -> tuple[int, int]:
    """Channels and steps for this much training speech."""
    hours = frames / 360_000
    return (128 if hours < 2 else 192), int(np.clip(4000 * np.sqrt(hours), 1500, 12000))


def _loss(weights: Weights, inputs: Any, states: Any) -> Any:
    present = states != NO_STATE
    scores = jax.nn.log_softmax(logits(jnp, weights, inputs, present[::STRIDE, None]))
    return -(scores * jax.nn.one_hot(states, scores.shape[1])).sum() / present.sum()


def train_network(examples: Examples, states: int, steps: int | None) -> dict[str, Array]:
    width, usual_steps = size_for(sum(map(len, examples.paths)))
    steps = steps or usual_steps
    rate = optax.warmup_cosine_decay_schedule(0, PEAK_RATE, steps // 10, steps)
    optimiser = optax.adamw(rate, weight_decay=WEIGHT_DECAY)

    @jax.jit
    def step(weights: Weights, momentum: Any, inputs: Any, targets: Any) -> tuple[Any, Any, Any]:
        loss, gradient = jax.value_and_grad(_loss)(weights, inputs, targets)
        change, momentum = optimiser.update(gradient, momentum, weights)
        return optax.apply_updates(weights, change), momentum, loss

    weights = initial_weights(width, states, examples.random)
    momentum, seen = optimiser.init(weights), np.ones(states)
    for index in range(steps):
        inputs, targets = examples.batch(BATCH_FRAMES)
        weights, momentum, loss = step(weights, momentum, inputs, targets)
        seen += np.bincount(targets[targets != NO_STATE], minlength=states)
        if index % 250 == 0:
            print(f"step {index} of {steps}: loss {loss:.3f}", flush=True)
    trained = {name: np.asarray(array) for name, array in weights.items()}
    return trained | {"log_prior": np.log(seen / seen.sum()).astype(np.float32)}
