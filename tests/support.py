"""Small corpora and models for the tests, and running the command as a user does."""

import csv
import multiprocessing
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import soundfile
import yaml

from streamfuse.audio.assembly import in_a_room
from streamfuse.audio.espeak import speak
from streamfuse.audio.samples import resample
from streamfuse.hmm.model import Mixtures
from streamfuse.methods.recogniser import Recogniser

ROOT = Path(__file__).parents[1]
RATE = 8000
COMMAND = [sys.executable, "-m", "streamfuse"]
VOICES = ["m1", "m3", "f2", "f4"]
WORDS = ["one", "two", "six"]


@cache
def fresh_processes():
    """eSpeak carries state, so in one process its speech would depend on the order of the tests."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([speak.__module__])
    return ProcessPoolExecutor(1, context, max_tasks_per_child=1)


@cache
def speech(text="one two", voice="m1", take=0, rate=RATE):
    """Synthetic speech with a quiet lead-in."""
    speaker = f"en+{voice} {160 + 7 * take % 40} {40 + 3 * take % 20}"
    samples, own_rate = fresh_processes().submit(speak, speaker, text.split()).result()
    return in_a_room(0.5 * resample(samples, own_rate, rate), rate, np.random.default_rng(take))


def write_audio(path, samples, rate=RATE, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, **options)


def write_noise(path, seed=0, seconds=3):
    write_audio(path, np.random.default_rng(seed).normal(0, 0.1, seconds * RATE))


def write_rows(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_corpus(folder):
    """Writes folder/table.csv and its audio. The last voice is for testing only."""
    texts, rows = [*WORDS, *map(" ".join, product(WORDS, WORDS))], []
    for voice, (take, text) in product(VOICES, enumerate(texts)):
        split = "test" if voice == VOICES[-1] else "dev" if take in (4, 8) else "train"
        rows.append(
            {"path": f"audio/{voice}/{take}.wav", "text": text, "speaker": voice, "split": split}
        )
        write_audio(folder / rows[-1]["path"], speech(text, voice, take))
    write_rows(folder / "table.csv", rows)
    return rows


def tiny_config(**experiment):
    defaults = {
        "study": "zhang",
        "corpus": {"format": "table", "path": "corpus/table.csv"},
        "sample_rate": RATE,
        "mixtures": 2,
        "noises": ["fan"],
        "snrs": ["clean", 10],
        "methods": ["baseline"],
    }
    return {
        "run": ["tiny"],
        "noises": {"fan": {"path": "fan.wav"}},
        "experiments": {"tiny": defaults | experiment},
    }


def write_config(folder, config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))


def write_project(folder, **experiment):
    write_noise(folder / "fan.wav")
    write_config(folder, tiny_config(**experiment))
    return write_corpus(folder / "corpus")


def streamfuse(folder, *arguments, succeeds=True, env=None, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True,
        env=os.environ | (env or {}), **options,
    )  # fmt: skip
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def jobs_run(folder):
    """The last run's jobs, from Snakemake's own log, such as `decode cmn@test` or `tables`.

    A job of any seed but 1 ends in that seed: `train bands, seed 2`.
    """
    log, jobs = (folder / "results/.logs/snakemake.log").read_text(), Counter()
    for rule, path in re.findall(r"^ *(?:local)?rule (\w+):\n(?: .*\n)*? +log: (.*)", log, re.M):
        label, seed = Path(path).stem, re.search(r"/seed-(?!1/)(\d+)", path)
        job = rule if label == rule else f"{rule} {label}"
        jobs[job + (f", seed {seed[1]}" if seed else "")] += 1
    return jobs


def files_in(folder):
    """All that can be known of each file, to show that none has changed."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def snakemake(folder, *arguments, snakefile=ROOT / "Snakefile"):
    """What plain Snakemake prints."""
    command = [sys.executable, "-m", "snakemake", "-s", snakefile, "-c", "all", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def result_files(folder, experiment="tiny"):
    base = folder / "results" / experiment
    files = [base / f"{name}.csv" for name in ("accuracy", "runs", "utterances", "rankings")]
    return {path.name: path.read_bytes() for path in [*files, *(base / "tables").glob("[!.]*")]}


def with_beam(recogniser, beam):
    method = replace(recogniser.method, beam=beam)
    return Recogniser(replace(recogniser.description, method=method), recogniser.arrays)


def random_mixtures(random, sizes=(1, 3, 6, 2), dimensions=8, centre=0.0):
    shape = (sum(sizes), dimensions)
    return Mixtures(
        np.cumsum([0, *sizes]),
        np.concatenate([random.dirichlet(np.full(size, 5)) for size in sizes]),
        random.normal(centre, 1.5, shape),
        random.uniform(0.2, 2, shape),
        np.full(dimensions, centre - 4.0),
        np.full(dimensions, centre + 4.5),
    )


def states_of(mixtures):
    """Weights, means and variances, state by state."""
    return zip(*(np.split(array, mixtures.first[1:-1]) for array in mixtures[1:4]), strict=True)
