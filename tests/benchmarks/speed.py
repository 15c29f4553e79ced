"""streamfuse beside HTK and Kaldi: python tests/benchmarks/speed.py FOLDER

Needs about 25 GB in FOLDER and, with both peers on PATH, an idle machine for 30 minutes.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import soundfile
from corpora import TASKS, generate, write_table
from ours import Run
from peers import Htk, Kaldi

from streamfuse import api
from streamfuse.config.studies import STUDIES
from streamfuse.results.scoring import total

STAGES = {
    "features": ["prepare/train", "prepare/test", "features/mfcc@train", "test_features/mfcc@test"],
    "training": ["train/mfcc"],
    "decoding": ["decode/mfcc@test"],
}
# The paper's cells, a method that trains the most but tunes little, and decodings to time.
STUDY_PARTS = {
    "zhang": (
        {"methods": STUDIES["zhang"]["methods"][:6], "noises": ["hiss", "engine", "workshop"]},
        "baseline",
        [f"{m}@{c}" for c in ("test", "workshop@5") for m in ("baseline", "rejection")],
    ),
    "joshi": (
        {"methods": STUDIES["joshi"]["methods"][:8], "noises": ["workshop"]},
        "cor-rate32-cmn",
        ["md@test", "md@workshop@18", "md@workshop@12", "md@workshop@6"],
    ),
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
        settings = {"methods": ["mfcc"], "snrs": ["clean"], "sample_rate": self.task.rate}
        as_peers = {"mfcc": {"beam": 250}}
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
        return seconds

    def time_compilation(self):
        cold, warm = (self.baseline(2, 0.02, methods=["mfcc", "ss", "md"]) for _ in range(2))
        self.say("compiling, once", f"{cold.cost.cpu_s - warm.cost.cpu_s:.0f} s")

    def time_baseline(self):
        one = self.baseline(1)
        for stage, jobs in STAGES.items():
            peer = self.peers.get(stage)
            self.say(f"{stage}, as jobs", against(one.as_jobs(*jobs), peer))
            if stage != "training":
                self.say(f"{stage}, in a warm process", against(one.warm(*jobs, repeats=3), peer))
        self.say("accuracy", api.load_results(one.results).accuracy[0])
        self.say("the whole command", against(one.cost.cpu_s, sum(self.peers.values())))
        two, tenth = self.baseline(2), self.baseline(1, 0.1)
        self.say("its wall time on 2 cores, against 1", against(two.cost.wall_s, one.cost.wall_s))
        self.say("on a tenth of the training data", against(tenth.cost.cpu_s, one.cost.cpu_s))
        self.say("training alone on it", against(*(r.as_jobs("train/mfcc") for r in (tenth, one))))

    def time_conditions(self):
        few, many, parallel = (
            self.baseline(cores, 0.1, noises=["hiss"], snrs=list(range(count))).cost
            for cores, count in ((2, 4), (1, 40), (2, 40))
        )
        self.say("4 test conditions, against 40", against(few.cpu_s, parallel.cpu_s))
        self.say("wall time of 40 on 2 cores, against 1", against(parallel.wall_s, many.wall_s))

    def time_paper_cells(self):
        """Returns the CPU seconds of the whole study."""
        cells, quick, timed = STUDY_PARTS[self.task.study]
        tenth, full = self.run(2, 0.1, methods=[quick], snrs=["clean"]), self.run(2, **cells)
        self.say("every paper cell", f"{full.cost.cpu_s:.0f} s; wall {full.cost.wall_s:.0f} s")
        self.say("  by stage", full.jobs.groupby("stage").cpu_s.sum().round().to_dict())
        peak, before = (each.jobs.groupby("stage").peak_mb.max() for each in (full, tenth))
        growth = (
            (peak - before).filter(["prepare", "check", "features", "train", "align", "fit"]).max()
        )
        self.say("largest job", f"{peak.max()} MB")
        self.say("extrapolated to ten times the data", f"{peak.max() + 10 * growth:.0f} MB")
        self.say("wall time of a re-run with nothing to do", f"{full.again().wall_s:.1f} s")
        tests = (row["path"] for row in self.rows if row["split"] == "test")
        audio_s = sum(soundfile.info(path).duration for path in tests)
        for job in timed:
            self.say(
                f"decoding {job}, against real time", against(full.warm(f"decode/{job}"), audio_s)
            )
        full.discard_cache()
        return full.cost.cpu_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--scale", type=float, default=1, help="a share of the corpora's sizes")
    args = parser.parse_args()
    digits, grid = benches = [Bench(task, args.folder, args.scale) for task in TASKS]
    peers = [kind for kind in (Htk, Kaldi) if shutil.which(kind.program)]
    # Each peer uses one core, and only its own CPU time is counted.
    with ThreadPoolExecutor(2) as pool:
        pending = [(b, pool.submit(b.time_peer, kind)) for b in (grid, digits) for kind in peers]
    for bench, seconds in pending:
        bench.peers = {s: min(t, bench.peers.get(s, t)) for s, t in seconds.result().items()}

    os.environ["NUMBA_CACHE_DIR"] = str(kernels := args.folder / "kernels")
    shutil.rmtree(kernels, ignore_errors=True)
    digits.time_compilation()
    for bench in benches:
        bench.time_baseline()
    ours = digits.time_paper_cells()
    digits.time_conditions()
    ours += grid.time_paper_cells()
    theirs = sum(sum(bench.peers.values()) for bench in benches)
    print(f"Every paper cell of both studies: {ours:.0f} s. The peers' baselines: {theirs:.0f} s.")


if __name__ == "__main__":
    main()
