"""Stop the run with every problem of the corpus and noises, or summarise them."""

from pathlib import Path

from streamfuse.corpus import check, summary
from streamfuse.corpus.listing import ListedCorpus
from streamfuse.corpus.manifest import SET_NAMES, SPLITS
from streamfuse.corpus.problems import grouped
from streamfuse.corpus.summary import Checked, ManifestRow, NoiseSummary
from streamfuse.errors import InputError, Problem, changed_during_the_run
from streamfuse.hmm.model import Grammar, States
from streamfuse.storage.hdf5 import read_description
from streamfuse.storage.store import Contents
from streamfuse.storage.values import read_value, typed, write_value


def _stop_for(problems: list[Problem]) -> None:
    if problems:
        print(*problems, sep="\n")  # the log has them all
        counted = "1 problem" if len(problems) == 1 else f"{len(problems):,} problems"
        raise InputError(f"The corpus and noises have {counted}:\n{grouped(problems)}")


def run(
    listing: Path, sets: list[Path], noises: list[Path], checked: Path, states: States,
    grammar: Grammar,
) -> None:  # fmt: skip
    corpus = read_value(listing, ListedCorpus)
    stores = {s: typed(read_description(p), Contents) for s, p in zip(SPLITS, sets, strict=True)}
    if corpus.digests != {split: store.digest for split, store in stores.items()}:
        raise changed_during_the_run("The corpus")
    by_name = {path.stem: typed(read_description(path), NoiseSummary) for path in noises}
    manifest, utterances = corpus.manifest, {s: store.utterances for s, store in stores.items()}
    found = {p for listed in utterances.values() for each in listed for p in each.problems}
    found |= {problem for noise in by_name.values() for problem in noise.problems}
    _stop_for(
        [*manifest.problems, *sorted(found), *check.word_problems(utterances, states, grammar)]
    )

    bandwidths = {f"The {SET_NAMES[s]} speech": stores[s].bandwidth_hz for s in ("train", "test")}
    bandwidths |= {f"The noise {name}": noise.bandwidth_hz for name, noise in by_name.items()}
    trained, rate = check.trained_words(utterances["train"], states), stores["train"].rate
    irregularities = summary.irregularities(manifest, utterances, trained)
    speaker_caveats = list(summary.speaker_caveats(utterances))
    result = Checked(
        rate,
        sets={split: summary.set_summary(store) for split, store in stores.items()},
        noises=by_name,
        left_out=manifest.left_out + summary.untrainable(utterances["train"], states),
        irregularities=irregularities,
        caveats=[
            *speaker_caveats,
            *summary.bandwidth_caveats(bandwidths, rate),
            *corpus.caveats,
            *summary.in_short(irregularities),
        ],
        test=utterances["test"],
        too_short=[u.id for u in utterances["test"] if not check.is_long_enough(u, trained)],
        manifest=[
            ManifestRow(
                u.id, u.speaker, u.split, " ".join(u.words), "|".join(c.source for c in u.clips)
            )
            for u in manifest.utterances
        ],
        has_unseen_speakers=not speaker_caveats,
    )
    write_value(checked, result)
