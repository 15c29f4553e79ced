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
from streamfuse.hmm.model import SILENCE_STATES, Lexicon
from streamfuse.network.examples import NO_STATE, Examples
from streamfuse.network.model import STRIDE, Weights, initial_weights, logits

jax.config.update("jax_cpu_enable_async_dispatch", False)

BATCH_FRAMES = 2048
PEAK_RATE = 0.02
WEIGHT_DECAY = 0.05
# How far each member's voices vary. Much variation suits new speakers, but costs accuracy on
# the training's own, which is all that a corpus of one speaker is for.
STRENGTHS, ONE_SPEAKER_STRENGTHS = (1.0, 0.5), (0.3, 0.3)
DIGIT_STATES = 133


def size_for(frames: int, states: int) -> tuple[int, int]:
    """Channels, and steps for each member, given this much speech and this many states."""
    hours = frames / 360_000
    return (128 if hours < 2 else 192), int(
        np.clip(1650 * np.sqrt(hours * states / DIGIT_STATES), 700, 5000)
    )


def _membership(lexicon: Lexicon) -> Array:
    """(states, words + 1): which word, or silence, each state belongs to."""
    lengths = [SILENCE_STATES, *map(len, lexicon.states.values())]
    return np.repeat(np.eye(len(lengths), dtype=np.float32), lengths, axis=0)


def _loss(weights: Weights, inputs: Any, states: Any, words: Array) -> Any:
    """Cross-entropy of states, plus that of words, which is what recognition is judged on."""
    present, truth = states != NO_STATE, jax.nn.one_hot(states, len(words))
    scores = jax.nn.log_softmax(logits(jnp, weights, inputs, present[::STRIDE, None]))
    word_scores = jnp.log(jnp.exp(scores) @ words + 1e-9)
    return -((scores * truth).sum() + (word_scores * (truth @ words)).sum()) / present.sum()


def train_network(
    examples: Examples, member: int, speakers: int, steps: int | None
) -> dict[str, Array]:
    """Each array has a leading axis of one, along which the members are joined."""
    width, usual_steps = size_for(sum(map(len, examples.paths)), examples.lexicon.state_count)
    steps, words = steps or usual_steps, _membership(examples.lexicon)
    warmup = 1 + steps // 30
    rising, falling = (
        optax.linear_schedule(0, PEAK_RATE, warmup),
        optax.linear_schedule(PEAK_RATE, 0, steps - warmup),
    )
    rate = optax.join_schedules([rising, falling], [warmup])
    optimiser = optax.contrib.muon(rate, ns_steps=3, weight_decay=WEIGHT_DECAY, consistent_rms=0.2)

    @jax.jit
    def step(weights: Weights, momentum: Any, inputs: Any, states: Any) -> tuple[Any, Any, Any]:
        loss, gradient = jax.value_and_grad(_loss)(weights, inputs, states, words)
        change, momentum = optimiser.update(gradient, momentum, weights)
        return optax.apply_updates(weights, change), momentum, loss

    strength = (STRENGTHS if speakers > 1 else ONE_SPEAKER_STRENGTHS)[member]
    weights = initial_weights(width, len(words), examples.random)
    momentum = optimiser.init(weights)
    for index in range(steps):
        weights, momentum, loss = step(weights, momentum, *examples.batch(BATCH_FRAMES, strength))
        if index % 250 == 0:
            print(f"step {index} of {steps}: loss {loss:.3f}", flush=True)
    return {name: np.asarray(array)[None] for name, array in weights.items()}
