"""Stop the run with every problem of the corpus and noises, or summarise them."""

from streamfuse.arrays import Json
from streamfuse.corpus import check
from streamfuse.corpus.reading import read_corpus
from streamfuse.errors import InputError
from streamfuse.steps.context import Context
from streamfuse.storage.files import write_json
from streamfuse.storage.hdf5 import read_description


def run(
    job: Context, corpus: Json, listing: str | None, sets: Json, noises: Json, states: int | Json,
    grammar: list[list[str]] | None, rate: int, seed: int,
) -> None:  # fmt: skip
    manifest = read_corpus(corpus, seed)
    stores = {split: read_description(path) for split, path in sets.items()}
    noises = {name: read_description(path) for name, path in noises.items()}
    utterances = {split: store["utterances"] for split, store in stores.items()}
    everything = [*(each for listed in utterances.values() for each in listed), *noises.values()]
    problems = manifest.problems + sorted(
        {p for each in everything for p in each.get("problems", [])}
    )
    if problems := problems + check.word_problems(utterances, states, grammar):
        listed = "".join(f"\n  {problem}" for problem in problems)
        raise InputError(f"The corpus and noises have {len(problems)} problem(s):{listed}")
    bandwidths = {
        f"The {check.SET_NAMES[split]} speech": stores[split]["bandwidth_hz"]
        for split in ("train", "test")
    }
    bandwidths |= {f"The noise {name}": noise["bandwidth_hz"] for name, noise in noises.items()}
    summary = {
        "sets": {split: check.summarise(listed) for split, listed in utterances.items()},
        "noises": noises,
        "left_out": manifest.left_out + check.left_out(utterances, states),
        "caveats": check.caveats(utterances, states, bandwidths, rate),
        "digests": {split: store["digest"] for split, store in stores.items()},
        "test": [
            each | {"fits": check.is_long_enough(each, states)} for each in utterances["test"]
        ],
        "manifest": [
            [
                each.id,
                each.speaker,
                each.split,
                " ".join(each.words),
                "|".join(c.source for c in each.clips),
            ]
            for each in manifest.utterances
        ],
    }
    write_json(job.output, summary)
