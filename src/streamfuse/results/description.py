"""Saying plainly what an experiment was run on."""

from collections.abc import Iterator

from streamfuse.corpus.formats import FORMATS
from streamfuse.corpus.summary import NAMED_IN_A_CAVEAT, Checked
from streamfuse.results.formats import Table, markdown_text
from streamfuse.results.scores import Scores
from streamfuse.studies import STUDIES


def corpus_name(scores: Scores) -> str:
    def speakers(split: str) -> str:
        counts = sorted({corpus.sets[split].speakers for corpus in scores.corpora})
        return str(counts[0]) + (f" to {counts[-1]}" if len(counts) > 1 else "")

    title, seeds = FORMATS[scores.experiment.corpus.format].title, scores.experiment.seeds
    title += ", joined into strings" if scores.experiment.corpus.is_joined else ""
    pooled = f"; pooled over seeds {', '.join(map(str, seeds))}" if len(seeds) > 1 else ""
    return f"{title}; speakers: {speakers('train')} training, {speakers('test')} test{pooled}"


def _from_each_seed(scores: Scores, lists: list[list[str]]) -> list[str]:
    """A line names its seeds, unless all have it."""
    lines = []
    sets = dict(zip(scores.experiment.seeds, map(set, lists), strict=True))
    for line in dict.fromkeys(line for each in lists for line in each):
        seeds = [str(seed) for seed, found in sets.items() if line in found]
        lines.append(line if len(seeds) == len(lists) else f"Seed {', '.join(seeds)}: {line}")
    return lines


def _departures(scores: Scores) -> Iterator[str]:
    """From the paper's corpus and noises."""
    experiment, study = scores.experiment, STUDIES[scores.experiment.study]
    papers, size = FORMATS[study.corpus_format].title, scores.corpora[0].sets["train"].utterances
    if FORMATS[experiment.corpus.format].is_synthetic:
        yield "The speech is synthetic. This is a demonstration, not a replication."
    elif experiment.corpus.format != study.corpus_format:
        yield f"The corpus is not the paper's ({papers}), so published figures are only context."
    elif size < 0.95 * study.training_utterances:
        yield (
            f"Training has {size:,} utterances of {papers}; "
            f"the paper's had {study.training_utterances:,}."
        )
    if generated := [name for name, noise in experiment.noises.items() if noise.generator]:
        names = ", ".join(generated)
        yield f"These noises are generated, and only stand in for NOISEX-92: {names}."
        if any(each.method.has_network for each in experiment.contenders):
            yield "Generated test noise flatters methods that heard generated noise in training."


def caveats(scores: Scores) -> list[str]:
    reading = f"Accuracies are those of the reading {scores.experiment.readings[0]}."
    return [
        *_departures(scores),
        reading,
        *_from_each_seed(scores, [c.caveats for c in scores.corpora]),
    ]


def sets_table(scores: Scores) -> Table:
    seeds = scores.experiment.seeds
    rows = [
        {
            "set": split if len(seeds) == 1 else f"{split}, seed {seed}",
            "speakers": about.speakers,
            "utterances": about.utterances,
            "words": about.words,
            "hours": f"{about.hours:.2f}",
            "files' rates (Hz)": ", ".join(map(str, about.rates)),
        }
        for seed in seeds
        for split, about in scores.corpus(seed).sets.items()
    ]
    return Table("corpus", "The corpus", rows)


def _lists(corpus: Checked) -> dict[str, list[str]]:
    # The caveats name only the first few of a long list.
    long = {title: x for title, x in corpus.irregularities.items() if len(x) > NAMED_IN_A_CAVEAT}
    return {
        "Sample rate": [f"Speech and noise are used at {corpus.rate} Hz."],
        "Noises": [f"{name}: {n.seconds} s at {n.rate} Hz" for name, n in corpus.noises.items()],
        "Left out": corpus.left_out,
    } | long


def corpus_summary(scores: Scores) -> str:
    by_seed = [*map(_lists, scores.corpora)]
    lists = {"To bear in mind": caveats(scores)} | {
        title: _from_each_seed(scores, [each.get(title, []) for each in by_seed])
        for title in dict.fromkeys(title for each in by_seed for title in each)
    }
    sections = [
        f"## {title}\n\n" + "".join(f"- {markdown_text(line)}\n" for line in lines or ["Nothing."])
        for title, lines in lists.items()
    ]
    return "\n".join([f"# {corpus_name(scores)}\n", sets_table(scores).markdown(), *sections])
