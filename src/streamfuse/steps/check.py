"""Stop the run with every problem of the corpus and noises, or summarise them."""

from streamfuse.arrays import Json
from streamfuse.corpus import check, summary
from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.manifest import SET_NAMES, SPLITS
from streamfuse.corpus.problems import grouped
from streamfuse.corpus.reading import read_corpus
from streamfuse.errors import InputError, Problem
from streamfuse.steps.context import Context
from streamfuse.storage.files import write_json
from streamfuse.storage.hdf5 import read_description


def run(
    job: Context, corpus: Json, listing: str | None, sets: Json, noises: Json, states: int | Json,
    grammar: list[list[str]] | None, rate: int, seed: int,
) -> None:  # fmt: skip
    manifest = read_corpus(corpus, seed, Fingerprints())
    stores = {split: read_description(path) for split, path in sets.items()}
    noises = {name: read_description(path) for name, path in noises.items()}
    utterances = {split: store["utterances"] for split, store in stores.items()}
    everything = [*(each for listed in utterances.values() for each in listed), *noises.values()]
    problems = [
        *manifest.problems,
        *sorted({Problem(*found) for each in everything for found in each.get("problems", [])}),
        *check.word_problems(utterances, states, grammar),
    ]
    if problems:
        print(*problems, sep="\n")  # the log has them all
        counted = "1 problem" if len(problems) == 1 else f"{len(problems):,} problems"
        raise InputError(f"The corpus and noises have {counted}:\n{grouped(problems)}")
    bandwidths = {
        f"The {SET_NAMES[split]} speech": stores[split]["bandwidth_hz"]
        for split in ("train", "test")
    }
    bandwidths |= {f"The noise {name}": noise["bandwidth_hz"] for name, noise in noises.items()}
    trained = check.trained_words(utterances["train"], states)
    irregularities = summary.irregularities(manifest, utterances, trained)
    checked = {
        "sets": {split: summary.sizes(listed) for split, listed in utterances.items()},
        "noises": noises,
        "left_out": manifest.left_out + summary.untrainable(utterances["train"], states),
        "irregularities": list(irregularities.items()),
        "caveats": [
            *summary.speaker_caveats(utterances),
            *summary.bandwidth_caveats(bandwidths, rate),
            *(
                f"The {SET_NAMES[split]} set was not padded: the recordings have their own noise."
                for split in SPLITS
                if corpus["pad"] and split not in corpus["padded_sets"]
            ),
            *summary.in_short(irregularities),
        ],
        "digests": {split: store["digest"] for split, store in stores.items()},
        "test": [
            each | {"fits": check.is_long_enough(each, trained)} for each in utterances["test"]
        ],
        "manifest": [
            [u.id, u.speaker, u.split, " ".join(u.words), "|".join(c.source for c in u.clips)]
            for u in manifest.utterances
        ],
    }
    write_json(job.output, checked)
