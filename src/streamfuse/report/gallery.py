"""Which figures an experiment gets, and the numbers behind them."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from streamfuse.arrays import Json
from streamfuse.hmm.model import Lexicon, Mixtures
from streamfuse.report import figures
from streamfuse.results.reading import load_results
from streamfuse.results.scoring import align
from streamfuse.storage.hdf5 import load_arrays, part

GAP = "(none)"
Captioned = tuple[str, str, Figure]


def _leading_methods(accuracy: pd.DataFrame) -> list[str]:
    """The best method of each origin, the paper's first."""
    means = accuracy[accuracy.origin != "reference"].groupby(["origin", "method"]).accuracy.mean()
    best = [group.idxmax()[1] for _, group in means.groupby(level=0)]
    return best[::-1] or [accuracy.method.iloc[0]]


def _errors(rows: pd.DataFrame) -> pd.DataFrame:
    counts: Counter[tuple[str, str]] = Counter()
    for (reference, hypothesis), times in rows.value_counts(["reference", "hypothesis"]).items():
        for said, heard in align(reference.split(), hypothesis.split()):
            counts[said or GAP, heard or GAP] += times * (said != heard)
    return pd.DataFrame(
        [(*pair, n) for pair, n in counts.items()], columns=["said", "heard", "count"]
    )


def _per_speaker(utterances: pd.DataFrame, labels: Json) -> pd.DataFrame:
    words = utterances.reference.str.count(r"\S+")
    # An utterance without words has no accuracy, but its insertions count.
    net = (utterances.accuracy * words).fillna(-100 * utterances.hypothesis.str.count(r"\S+"))
    rows = utterances.assign(words=words, net=net)
    sums = rows.groupby(["speaker", "method"])[["net", "words"]].sum()
    sums = sums[sums.words > 0]
    return (sums.net / sums.words).unstack()[list(labels)].rename(columns=labels)


def _rejection_region(path: Path) -> Captioned:
    about, arrays = load_arrays(path)
    lexicon, method = Lexicon(about["lexicon"]), about["method"]
    word = "seven" if "seven" in lexicon.lengths else lexicon.words[0]
    state = lexicon.states[word][lexicon.lengths[word] // 2]
    mixtures = Mixtures(**part(method["streams"][0]["model"], arrays))
    caption = (
        f"Zhang's Figure 1: where the middle state of \u201c{word}\u201d rejects one component."
    )
    return "zhang-figure-1", caption, figures.rejection_region(mixtures, state, method["alpha"])


def gallery(folder: Path, about: Json, utterances: pd.DataFrame) -> Iterator[Captioned]:
    accuracy, labels = load_results(folder), about["labels"]
    yield (
        "accuracy",
        "Word accuracy against SNR, with 95% intervals.",
        figures.accuracy_against_snr(accuracy, labels),
    )
    for table in (pd.DataFrame(t["rows"]) for t in about["tables"] if t["name"] == "sensitivity"):
        yield (
            "sensitivity",
            "Output sensitivity to each stream under rejection.",
            figures.stream_measure(table, "sensitivity", "Output sensitivity (%)"),
        )
        yield (
            "rejected",
            "Components rejected along the best path.",
            figures.stream_measure(table, "rejected", "Rejected (%)"),
        )
        yield _rejection_region(folder / "models" / "rejection.h5")
    where = "in noise" if (utterances.noise != "none").any() else "on clean speech"
    if where == "in noise":
        utterances, accuracy = (rows[rows.noise != "none"] for rows in (utterances, accuracy))
    if len(ranks := load_results(folder, "rankings")):
        yield (
            "rankings",
            f"How often each method is best and worst on an utterance {where}, ties included.",
            figures.rankings(ranks, labels),
        )
    errors = {
        labels[m]: _errors(utterances[utterances.method == m]) for m in _leading_methods(accuracy)
    }
    yield (
        "confusions",
        f"The leading methods' word errors {where}, among the most confused words.",
        figures.confusions(errors),
    )
    yield (
        "speakers",
        f"Each speaker's accuracy {where}, the hardest lowest.",
        figures.accuracy_per_speaker(_per_speaker(utterances, labels)),
    )
