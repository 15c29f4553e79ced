"""A tiny project, and the changes that users make to one."""

import shutil

from support import (
    ROOT,
    jobs_run,
    speech,
    streamfuse,
    tiny_config,
    write_audio,
    write_config,
    write_noise,
    write_project,
    write_rows,
)

TABLES = "results/tiny/accuracy.csv"
# Each table and figure is a job, which would bury the rest.
GROUPS = {"score": "tables", "table": "tables", "figure": "figures"}


class Project:
    def __init__(self, folder):
        self.folder, self.rows, self.config = folder, write_project(folder), tiny_config()
        self.experiment, self.env = self.config["experiments"]["tiny"], {}

    def run(self, *arguments):
        """The jobs that ran. Without arguments it stops at the tables, since pages are slow."""
        streamfuse(self.folder, "run", *(arguments or [TABLES]), env=self.env)
        return {GROUPS.get(job.split()[0], job) for job in jobs_run(self.folder)}

    def save(self):
        write_config(self.folder, self.config)
        write_rows(self.folder / "corpus/table.csv", self.rows)

    def toggle(self, key, value):
        values = self.experiment[key]
        values.remove(value) if value in values else values.append(value)
        self.save()

    def set_penalty(self, penalty):
        self.config["methods"] = {"baseline": {"penalty": penalty}}
        self.save()

    def set_seeds(self, seeds):
        self.config["seed"] = seeds
        self.save()

    def replace_noise(self, seed):
        write_noise(self.folder / "fan.wav", seed)

    def edit_recording(self, split, take):
        row = next(row for row in self.rows if row["split"] == split)
        write_audio(self.folder / "corpus" / row["path"], speech(row["text"], row["speaker"], take))

    def toggle_recording(self):
        row = {
            "path": "audio/deep/er/new.wav",
            "text": "six one",
            "speaker": "m1",
            "split": "train",
        }
        write_audio(self.folder / "corpus" / row["path"], speech("six one"))
        self.rows.remove(row) if row in self.rows else self.rows.append(row)
        self.save()

    def forget(self):
        shutil.rmtree(self.folder / ".snakemake")

    def source(self, module):
        """In a copy of the checkout, which later runs use."""
        copy = self.folder / "checkout"
        if not copy.exists():
            for name in ("src", "workflow"):
                shutil.copytree(ROOT / name, copy / name)
            for name in ("Snakefile", "config.yaml"):
                shutil.copy(ROOT / name, copy)
        self.env = {"PYTHONPATH": str(copy / "src")}
        return copy / "src/streamfuse" / module

    def edit_code(self, module):
        with self.source(module).open("a") as file:
            file.write("\nEDITED = True\n")

    def cold_copy(self, folder):
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("results", ".snakemake"))
        return folder
