"""Random streams that depend only on what they are for, never on the order of work."""

import hashlib

import numpy as np


def stable_number(*purpose: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(purpose).encode()).digest()[:8])


def random_for(*purpose: object) -> np.random.Generator:
    return np.random.default_rng(stable_number(*purpose))
