"""streamfuse beside HTK and Kaldi: python tests/benchmarks/speed.py FOLDER

Needs about 25 GB in FOLDER and, with both peers on PATH, an idle machine for 45 minutes.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import shutil
from pathlib import Path

import soundfile
from corpora import TASKS, generate, write_table
from ours import Run
from peers import Htk, Kaldi

from streamfuse import api
from streamfuse.results.scoring import total
from streamfuse.studies import STUDIES

STAGES = {
    "features": ["prepare/train", "prepare/test", "features/mfcc@train", "test_features/mfcc@test"],
    "training": ["train/mfcc"],
    "decoding": ["decode/plain@test"],
}
FLOORS = [0.3, 0.1, 0.2, 0.4, 0.5, "..."]
PAPER_CELLS = {
    "zhang": {
        "methods": STUDIES["zhang"].methods[:6],
        "noises": ["hiss", "engine", "workshop"],
        "subtraction_floor": FLOORS,
    },
    "joshi": {
        "methods": STUDIES["joshi"].methods[:8],
        "noises": ["workshop"],
        "readings": ["c0"],
        "definitions": {name: {"beam": 150} for name in ("cor-md-mfcc", "cor-md-cmn")},
    },
}


def against(seconds, reference):
    return f"{seconds:.2f} s" + (f" ({reference / seconds:.1f}x)" if reference else "")


class Bench:
    def __init__(self, task, folder, scale):
        self.task, self.folder = task, folder / f"{task.name}-{scale:g}"
        self.rows = generate(task, self.folder / "corpus", scale)
        self.peers = {}  # the faster one's CPU seconds for each stage

    def say(self, measure, value):
        print(f"{self.task.name:7} {measure:52} {value}", flush=True)

    def run(self, cores, share=1, **experiment):
        """On that share of the training data."""
        training = [row for row in self.rows if row["split"] == "train"]
        rows = [row for row in self.rows if row["split"] != "train"]
        table = self.folder / "corpus/part.csv"
        write_table(table, rows + training[: round(share * len(training))])
        return Run(self.folder / "run", self.task, table, cores, **experiment)

    def baseline(self, cores, share=1, **more):
        settings = {"methods": ["plain"], "snrs": ["clean"], "sample_rate": self.task.rate}
        as_peers = {"plain": {"streams": [{"model": "mfcc"}], "beam": 250}}
        return self.run(cores, share, definitions=as_peers, **settings | more)

    def time_peer(self, kind):
        shutil.rmtree(folder := self.folder / kind.__name__, ignore_errors=True)
        peer = kind(self.task, self.rows, folder)
        seconds = {stage: getattr(peer, stage)().cpu_s for stage in STAGES}
        heard, said = peer.heard(), peer.sets["test"]
        counts = total(api.score(said[name]["text"], heard.get(name, "")) for name in said)
        times = ", ".join(f"{stage} {seconds[stage]:.2f} s" for stage in STAGES)
        self.say(kind.__name__, f"{times}, accuracy {counts.accuracy:.2f}")
        shutil.rmtree(folder)
        self.peers = {stage: min(s, self.peers.get(stage, s)) for stage, s in seconds.items()}

    def time_compilation(self):
        methods = {"methods": ["plain", "rejection", "md"], "noises": ["hiss"], "snrs": [5]}
        cold, warm = (self.baseline(1, 0.02, **methods) for _ in range(2))
        self.say("compiling, once", f"{cold.cost.cpu_s - warm.cost.cpu_s:.0f} s")

    def time_baseline(self):
        # Our stages take seconds, and writing files varies by a fifth from run to run.
        runs = sorted((self.baseline(1) for _ in range(3)), key=lambda each: each.cost)
        one, two, tenth = runs[1], self.baseline(2), self.baseline(1, 0.1)
        for stage, jobs in STAGES.items():
            low, median, high = sorted(each.cpu_s(*jobs) for each in runs)
            self.say(stage, f"{against(median, self.peers.get(stage))}; {low:.2f} to {high:.2f} s")
        self.say("accuracy", one.accuracy[0])
        self.say("the whole command", against(one.cost.cpu_s, sum(self.peers.values())))
        self.say("its wall time on 2 cores, against 1", against(two.cost.wall_s, one.cost.wall_s))
        self.say("on a tenth of the training data", against(tenth.cost.cpu_s, one.cost.cpu_s))
        self.say("training alone on it", against(*(r.cpu_s("train/mfcc") for r in (tenth, one))))

    def time_conditions(self):
        few, many = (
            self.baseline(1, 0.1, noises=["hiss"], snrs=list(range(count))) for count in (4, 40)
        )
        self.say("4 test conditions, against 40", against(few.cost.cpu_s, many.cost.cpu_s))

    def time_decoding(self, study):
        tests = (row["path"] for row in self.rows if row["split"] == "test")
        audio_s = sum(soundfile.info(path).duration for path in tests)
        jobs = study.jobs[study.jobs.stage == "decode"]
        for method, seconds in jobs.cpu_s.groupby(jobs.job.str.partition("@")[0]):
            mean, worst = (against(each, audio_s) for each in (seconds.mean(), seconds.max()))
            self.say(f"decoding {method}, against real time", f"{mean}; slowest cell {worst}")

    def time_paper_cells(self):
        """Returns the CPU seconds of the whole study."""
        cells = PAPER_CELLS[self.task.study]
        tenth, one, two = (self.run(*size, **cells) for size in ((2, 0.1), (1, 1), (2, 1)))
        self.say("every paper cell", f"{one.cost.cpu_s:.0f} s")
        self.say("  by stage", one.jobs.groupby("stage").cpu_s.sum().round(1).to_dict())
        self.say("  wall time on 2 cores, against 1", against(two.cost.wall_s, one.cost.wall_s))
        self.say("  wall time of a re-run with nothing to do", f"{two.again().wall_s:.1f} s")
        before, peak = (each.jobs.groupby("stage").peak_mb.max() for each in (tenth, two))
        self.say("largest job", f"{peak.max()} MB")
        # From a tenth to the whole is a tenth of the way from the whole to ten times as much.
        self.say("  at ten times the data", f"{(peak + 10 * (peak - before)).max()} MB")
        self.time_decoding(one)
        shutil.rmtree(two.folder / "results/x/cache")
        return one.cost.cpu_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--scale", type=float, default=1, help="a share of the corpora's sizes")
    args = parser.parse_args()
    digits, _ = benches = [Bench(task, args.folder, args.scale) for task in TASKS]
    os.environ["NUMBA_CACHE_DIR"] = str(kernels := args.folder / "kernels")
    shutil.rmtree(kernels, ignore_errors=True)
    digits.time_compilation()
    for bench in benches:
        for kind in (kind for kind in (Htk, Kaldi) if shutil.which(kind.program)):
            bench.time_peer(kind)
        bench.time_baseline()
    digits.time_conditions()
    ours = sum(bench.time_paper_cells() for bench in benches)
    theirs = sum(sum(bench.peers.values()) for bench in benches)
    print(f"Every paper cell of both studies: {ours:.0f} s. The peers' baselines: {theirs:.0f} s.")


if __name__ == "__main__":
    main()
