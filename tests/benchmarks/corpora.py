"""Synthetic corpora of the papers' sizes, as WAV files and a table."""

import csv
from typing import NamedTuple

import soundfile

from streamfuse.audio.assembly import in_a_room
from streamfuse.audio.espeak import speak
from streamfuse.audio.samples import resample
from streamfuse.corpus.formats import Corpus
from streamfuse.corpus.formats.synthetic import design
from streamfuse.corpus.vocabulary import DIGITS, GRID_SLOTS, GRID_STATES
from streamfuse.seeds import random_for


class Task(NamedTuple):
    name: str
    study: str
    hours: float  # of training speech
    test_utterances: int
    rate: int
    mixtures: int
    states: dict
    grammar: list | None


TASKS = [
    Task("digits", "zhang", 4.4, 770, 20000, 3, dict.fromkeys([*DIGITS, "oh"], 13), None),
    Task("grid", "joshi", 7.2, 560, 25000, 32, GRID_STATES, GRID_SLOTS),
]


def write_table(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["path", "text", "speaker", "split"])
        writer.writeheader()
        writer.writerows(rows)


def generate(task, folder, scale):
    """The rows of folder/table.csv, which is written first if it is not there."""
    if not (folder / "table.csv").exists():
        (folder / "audio").mkdir(parents=True, exist_ok=True)
        sizes = {
            "train": 20000,
            "dev": round(300 * scale),
            "test": round(task.test_utterances * scale),
        }
        rows, hours = [], 0
        corpus = Corpus("synthetic", sizes=sizes, has_grid_sentences=bool(task.grammar))
        for each in design(corpus, 1).utterances:
            if each.split == "train" and hours >= task.hours * scale:
                break
            spoken = resample(*speak(each.clips[0].source, each.words), task.rate)
            samples = 0.7 * in_a_room(spoken, task.rate, random_for(each.id))
            hours += (each.split == "train") * len(samples) / task.rate / 3600
            path = folder / "audio" / f"{each.split}-{each.id}.wav"
            soundfile.write(path, samples, task.rate)
            rows.append(
                {
                    "path": path,
                    "text": " ".join(each.words),
                    "speaker": each.speaker,
                    "split": each.split,
                }
            )
        write_table(folder / "table.csv", rows)
    with (folder / "table.csv").open(newline="") as file:
        return list(csv.DictReader(file))
