"""Saying plainly what an experiment was run on."""

from streamfuse.arrays import Json
from streamfuse.corpus.summary import NAMED_IN_A_CAVEAT
from streamfuse.results.formats import Table, markdown_text

CORPUS_NAMES = {
    "synthetic": "Synthetic speech (eSpeak NG)",
    "tidigits": "TIDIGITS",
    "grid": "GRID",
    "audiomnist": "AudioMNIST, joined into strings",
    "fsdd": "FSDD, joined into strings",
    "kaldi": "The user's own corpus",
    "table": "The user's own corpus",
}
# The corpus's format and name, and its training utterances.
PAPER_DATA = {"zhang": ("tidigits", "TIDIGITS", 8623), "joshi": ("grid", "GRID", 17000)}


def corpus_name(experiment: Json, check: Json) -> str:
    name, sets = CORPUS_NAMES[experiment["corpus"]["format"]], check["sets"]
    return (
        f"{name}; speakers: {sets['train']['speakers']} training, {sets['test']['speakers']} test"
    )


def caveats(experiment: Json, check: Json) -> list[str]:
    kind, (papers_kind, papers_name, papers_size) = (
        experiment["corpus"]["format"],
        PAPER_DATA[experiment["study"]],
    )
    size, notes = check["sets"]["train"]["utterances"], []
    if kind == "synthetic":
        notes.append("The speech is synthetic. This is a demonstration, not a replication.")
    elif kind != papers_kind:
        notes.append(
            f"The corpus is not the paper's ({papers_name}), so published figures are only context."
        )
    elif size < 0.95 * papers_size:
        notes.append(
            f"Training has {size:,} utterances of {papers_name}; the paper's had {papers_size:,}."
        )
    if generated := [noise["name"] for noise in experiment["noises"] if "generator" in noise]:
        notes.append(
            f"These noises are generated, and only stand in for NOISEX-92: {', '.join(generated)}."
        )
        if any(
            s["model"] == "network" for method in experiment["methods"] for s in method["streams"]
        ):
            notes.append(
                "Generated test noise flatters the methods that heard generated noise in training."
            )
    return notes + list(check["caveats"])


def sets_table(check: Json) -> Table:
    rows = [
        {"set": split, **{key: about[key] for key in ("speakers", "utterances", "words")}}
        | {"hours": f"{about['hours']:.2f}", "files' rates (Hz)": ", ".join(about["rates"])}
        for split in ("train", "dev", "test")
        for about in [check["sets"][split]]
    ]
    return Table("corpus", "The corpus", rows)


def corpus_summary(experiment: Json, check: Json) -> str:
    noises = [f"{name}: {n['seconds']} s at {n['rate']} Hz" for name, n in check["noises"].items()]
    lists = {
        "Sample rate": [f"Speech and noise are used at {experiment['sample_rate']} Hz."],
        "Noises": noises,
        "To bear in mind": caveats(experiment, check),
        "Left out": check["left_out"],
        # The caveats name only the first few of a long list.
        **{
            title: names
            for title, names in check["irregularities"]
            if len(names) > NAMED_IN_A_CAVEAT
        },
    }
    sections = [
        f"## {title}\n\n" + "".join(f"- {markdown_text(line)}\n" for line in lines or ["Nothing."])
        for title, lines in lists.items()
    ]
    return "\n".join(
        [f"# {corpus_name(experiment, check)}\n", sets_table(check).markdown(), *sections]
    )
