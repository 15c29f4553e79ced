"""The settings and corpora of a run, as the rules look them up by wildcard."""

import re
from functools import cache
from pathlib import Path

from streamfuse.config.loading import Keys, gather, validate
from streamfuse.config.resolving import check_names, defined, download_folder, resolve
from streamfuse.corpus.formats import FORMATS
from streamfuse.experiment import Experiment
from streamfuse.pipeline import listings
from streamfuse.pipeline.listings import Listing
from streamfuse.plugins import is_own_file
from streamfuse.storage.digests import digest_of

MERGED = "merged"  # the one key under which `streamfuse run` hands over a whole configuration
USUAL_HOURS = {"train": 10, "dev": 0.3, "test": 1.5}  # of a corpus that is yet to be downloaded
SHARING_SEED = 1  # its files serve every seed that would make the same


def path_label(front_end: str) -> str:
    """A front end's name as a wildcard. A user's file may have any path."""
    if not is_own_file(front_end):
        return front_end
    stem = re.sub(r"\W", "_", Path(front_end).stem)
    return f"{stem}-{digest_of(front_end)[:6]}"


class Project:
    def __init__(self, config: Keys, is_module: bool, is_scheduler: bool) -> None:
        """A cluster's jobs read the rules too, but only the scheduler looks at the corpus."""
        self.settings = validate(config.get(MERGED) or gather([], config, use_local=not is_module))
        check_names(self.settings)
        self.download_folder, self._is_scheduler = download_folder(self.settings), is_scheduler
        self.resolved: dict[str, Experiment] = {}
        self.listing = cache(self._listing)

    def names(self, names: list[str]) -> list[str]:
        return defined("target", names, self.settings.experiments)

    def experiment(self, name: str) -> Experiment:
        if name not in self.resolved:
            self.resolved[name] = resolve(self.settings, *self.names([name]))
        return self.resolved[name]

    def _listing(self, name: str, seed: int) -> Listing:
        experiment = self.experiment(name)
        corpus = experiment.corpus
        if FORMATS[corpus.format].is_synthetic:
            hours = {s: n * listings.TYPICAL_UTTERANCE_S / 3600 for s, n in corpus.sizes.items()}
            return Listing(experiment.rate.hz, hours)
        if experiment.download(corpus.format, is_noise=False):
            return Listing(experiment.rate.hz, USUAL_HOURS)
        return (listings.up_to_date if self._is_scheduler else listings.as_listed)(experiment, seed)

    def seed_of_set(self, name: str, seed: int, split: str) -> int:
        own, shared = (self.listing(name, each).files.get(split) for each in (seed, SHARING_SEED))
        return SHARING_SEED if own and own == shared else seed

    def seed_of_noise(self, name: str, seed: int, noise: str) -> int:
        has_same_rate = self.listing(name, seed).rate == self.listing(name, SHARING_SEED).rate
        is_recorded = not self.experiment(name).noises[noise].generator
        return SHARING_SEED if is_recorded and has_same_rate else seed
