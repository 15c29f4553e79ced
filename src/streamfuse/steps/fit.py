"""Fit a further stream's Gaussians to the lead's states: Joshi's fused HMM."""

from streamfuse.hmm.model import Lexicon, as_arrays
from streamfuse.hmm.training import Trainer
from streamfuse.methods.catalogue import columns, models_of
from streamfuse.steps.context import Context
from streamfuse.storage.hdf5 import save_arrays
from streamfuse.storage.store import Store


def run(
    job: Context, features: str, alignment: str, front_end: str, mixtures: int, silence_factor: int
) -> None:
    paths = Store(alignment)
    streams = {model: columns(model) for model in models_of(front_end)}
    lexicon = Lexicon(paths.description["lexicon"])
    trainer = Trainer(Store(features), streams, lexicon, mixtures, silence_factor, job.threads)
    save_arrays(job.output, {}, as_arrays(trainer.fit(list(paths))))
