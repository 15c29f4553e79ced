"""What each paper states, and so what an experiment gets unless it says otherwise."""

from streamfuse.arrays import Json
from streamfuse.methods.grids import OPEN

STUDIES: dict[str, Json] = {
    "zhang": {
        "noises": ["white", "f16", "factory1"],
        "snrs": ["clean", 20.0, 15.0, 10.0, 5.0],
        "methods": [
            *("baseline", "ss", "soft-decision"),
            *("rejection", "rejection-fullband", "rejection-subband"),
            *("vts", "adaptive"),
        ],
        "sample_rate": 20000,
        "mixtures": 3,
        "silence_factor": 2,
    },
    "joshi": {
        "noises": ["factory1"],
        "snrs": ["clean", 18.0, 12.0, 6.0],
        "methods": [
            *("rate32", "mfcc", "cmn", "md"),
            *("cor-rate32-mfcc", "cor-rate32-cmn", "cor-md-mfcc", "cor-md-cmn"),
            *("md-soft", "cor-weighted", "vts", "adaptive"),
        ],
        "sample_rate": 16000,
        "mixtures": 32,
        "silence_factor": 1,
    },
}
WORD_STATES = 13
SUBTRACTION_FLOORS = [0.3, 0.1, 0.2, 0.4, 0.5, OPEN]
TARGETS = {"open": ["audiomnist", "grid"], "papers": ["tidigits", "grid"]}
