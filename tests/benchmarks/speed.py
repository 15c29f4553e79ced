"""streamfuse beside HTK and Kaldi: python tests/benchmarks/speed.py FOLDER

Needs about 25 GB in FOLDER and, with both peers on PATH, an idle machine for 40 minutes.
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
from streamfuse.config.studies import STUDIES
from streamfuse.results.scoring import total

STAGES = {
    "features": ["prepare/train", "prepare/test", "features/mfcc@train", "test_features/mfcc@test"],
    "training": ["train/mfcc"],
    "decoding": ["decode/mfcc@test"],
}
PAPER_CELLS = {
    "zhang": {"methods": STUDIES["zhang"]["methods"][:6], "noises": ["hiss", "engine", "workshop"]},
    "joshi": {"methods": STUDIES["joshi"]["methods"][:8], "noises": ["workshop"]},
}


def say(task, measure, value):
    print(f"{task:7} {measure:58} {value}", flush=True)


def time_peers(task, rows, folder):
    """The faster peer's CPU seconds for each stage."""
    fastest = {}
    for kind in (kind for kind in (Htk, Kaldi) if shutil.which(kind.program)):
        shutil.rmtree(folder, ignore_errors=True)
        peer = kind(task, rows, folder)
        costs = {stage: getattr(peer, stage)() for stage in STAGES}
        heard = peer.heard()
        counts = total(
            api.score(row["text"], heard.get(name, "")) for name, row in peer.sets["test"].items()
        )
        times = ", ".join(f"{stage} {cost.cpu_s:.2f} s" for stage, cost in costs.items())
        say(
            task.name,
            kind.__name__,
            f"{times}, accuracy {counts.accuracy:.2f}",
        )
        fastest = {
            stage: min(cost.cpu_s, fastest.get(stage, cost.cpu_s)) for stage, cost in costs.items()
        }
        shutil.rmtree(folder)
    return fastest


def against(seconds, peer):
    return f"{seconds:.2f} s" + (f" ({peer / seconds:.1f}x)" if peer else "")


def baseline(task, table, folder, cores, **more):
    settings = {"methods": ["mfcc"], "snrs": ["clean"], "sample_rate": task.rate} | more
    return Run(folder, task, table, cores, **settings)


def time_baseline(task, rows, folder, peers):
    table = folder / "corpus/table.csv"
    one = baseline(task, table, folder / "run", 1)
    for stage, jobs in STAGES.items():
        warm = one.warm(*jobs, repeats={"features": 2, "training": 1, "decoding": 4}[stage])
        say(
            task.name,
            f"{stage}: in a warm process; as jobs",
            f"{against(warm, peers.get(stage))}; {against(one.as_jobs(*jobs), peers.get(stage))}",
        )
    say(task.name, "accuracy", api.load_results(one.results).accuracy[0])
    say(task.name, "the whole command", against(one.cost.cpu_s, sum(peers.values())))
    two = baseline(task, table, folder / "run", 2)
    say(
        task.name,
        "its wall time on 1 core and on 2",
        f"{one.cost.wall_s:.1f} s, {against(two.cost.wall_s, one.cost.wall_s)}",
    )
    training = [row for row in rows if row["split"] == "train"]
    write_table(
        tenth := folder / "corpus/tenth.csv",
        training[: len(training) // 10] + [r for r in rows if r["split"] != "train"],
    )
    small = baseline(task, tenth, folder / "run", 2)
    ratios = (
        two.cost.cpu_s / small.cost.cpu_s,
        two.as_jobs("train/mfcc") / small.as_jobs("train/mfcc"),
    )
    say(
        task.name,
        "all training data over a tenth: the command; training",
        "{:.1f}x; {:.1f}x".format(*ratios),
    )
    few, many = (
        baseline(
            task, tenth, folder / "run", 2, noises=["hiss"], snrs=list(range(count))
        ).cost.cpu_s
        for count in (4, 40)
    )
    say(task.name, "40 test conditions over 4", f"{many / few:.1f}x")


def time_paper_cells(task, rows, folder, cores):
    """Returns the CPU seconds of the whole study."""
    cells = PAPER_CELLS[task.study]
    small = Run(folder / "run", task, folder / "corpus/tenth.csv", 2, **cells | {"snrs": ["clean"]})
    runs = [
        Run(folder / "run", task, folder / "corpus/table.csv", count, **cells) for count in cores
    ]
    full = runs[-1]
    say(
        task.name,
        "every paper cell: CPU; wall time by cores",
        f"{full.cost.cpu_s:.0f} s; "
        + ", ".join(f"{n}: {r.cost.wall_s:.0f} s" for n, r in zip(cores, runs, strict=True)),
    )
    say(
        task.name,
        "  by stage",
        full.jobs.groupby("stage").cpu_s.sum().round().astype(int).to_dict(),
    )
    peak, before = (each.jobs.groupby("stage").peak_mb.max() for each in (full, small))
    say(
        task.name,
        "largest job; extrapolated to ten times the data",
        f"{peak.max()} MB; {(peak + 10 * (peak - before).clip(0)).max():.0f} MB",
    )
    say(task.name, "a re-run with nothing to do", f"{full.again().wall_s:.1f} s")
    seconds = sum(soundfile.info(row["path"]).duration for row in rows if row["split"] == "test")
    for condition in ("test", f"workshop@{STUDIES[task.study]['snrs'][-1]:g}"):
        methods = ("baseline", "rejection") if task.study == "zhang" else ("md",)
        times = {method: full.warm(f"decode/{method}@{condition}", repeats=2) for method in methods}
        say(
            task.name,
            f"decoding {condition}",
            ", ".join(f"{m} {t:.2f} s ({seconds / t:.0f}x real time)" for m, t in times.items()),
        )
    full.discard_cache()
    return full.cost.cpu_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--scale", type=float, default=1, help="a share of the corpora's sizes")
    args = parser.parse_args()
    os.environ["NUMBA_CACHE_DIR"] = str(kernels := args.folder / "kernels")
    shutil.rmtree(kernels, ignore_errors=True)
    ours = theirs = 0
    for task in TASKS:
        folder = args.folder / f"{task.name}-{args.scale:g}"
        rows = generate(task, folder / "corpus", args.scale)
        write_table(
            few := folder / "corpus/few.csv",
            [
                r
                for s in ("train", "dev", "test")
                for r in [r for r in rows if r["split"] == s][: 100 if s == "train" else 7]
            ],
        )
        methods = {"zhang": ["mfcc", "rejection"], "joshi": ["cor-md-cmn"]}[task.study]
        cold, warm = (
            baseline(task, few, folder / "run", 1, methods=methods).cost.cpu_s for _ in range(2)
        )
        say(
            task.name,
            "compiling, once; the command on 100 utterances",
            f"{cold - warm:.0f} s; {warm:.1f} s",
        )
        peers = time_peers(task, rows, folder / "peer")
        time_baseline(task, rows, folder, peers)
        ours += time_paper_cells(task, rows, folder, (1, 2) if task.study == "zhang" else (2,))
        theirs += sum(peers.values())
    say(
        "both", "every paper cell; the faster peers' two baselines", f"{ours:.0f} s; {theirs:.0f} s"
    )


if __name__ == "__main__":
    main()
