"""The opt-in tier: a real Slurm, installation, and accuracy on real speech."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from support import ROOT, jobs_run, result_files, streamfuse, write_project

from streamfuse import api

pytestmark = pytest.mark.slow


@pytest.fixture
def slurm(tmp_path):
    if not shutil.which("slurmctld") or os.geteuid():
        pytest.skip("needs root, and Debian's slurmctld, slurmd and slurm-client")
    if os.path.lexists("/etc/slurm/slurm.conf"):
        pytest.skip("this machine already has a Slurm, which is not ours to use")
    with subprocess.Popen([ROOT / "tests/workflow/slurm.sh", tmp_path / "slurm"]) as daemons:
        try:
            for _ in range(30):
                time.sleep(1)
                if b"idle" in subprocess.run(["sinfo"], capture_output=True).stdout:
                    break
            yield
        finally:
            daemons.terminate()


def test_slurm_gives_a_local_runs_results(tmp_path, slurm):
    write_project(local := tmp_path / "local", methods=["baseline", "rejection"])
    cluster = shutil.copytree(local, tmp_path / "cluster")
    streamfuse(local, "run")
    streamfuse(cluster, "run", "--profile=slurm", "--slurm-status-command=squeue", timeout=900)
    assert result_files(cluster) == result_files(local)
    submitted = subprocess.check_output(["squeue", "-h", "-t", "COMPLETED"]).splitlines()
    assert 10 < len(submitted) < jobs_run(local).total() - 3


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_builds_the_demo_in_an_empty_folder(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip, package = tmp_path / "venv/bin/pip", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([pip, "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run([pip, "install", "-q", package], check=True)
    (tmp_path / "empty").mkdir()
    subprocess.run([tmp_path / "venv/bin/streamfuse", "run"], cwd=tmp_path / "empty", check=True)
    cells = api.load_results(tmp_path / "empty/results").query("origin == 'paper'")
    assert cells.groupby("experiment").size().to_dict() == {"demo-digits": 78, "demo-grid": 32}


def test_real_speech_reaches_its_floors(shared, tmp_path):
    (tmp_path / "shared").symlink_to(shared)
    (folder := tmp_path / "work").mkdir()
    streamfuse(folder, "run", "--configfile", "../shared/real.yaml")
    table = api.load_results(folder / "results")
    means = table.groupby(["experiment", "method", table.snr == "clean"]).accuracy.mean()
    floors = {
        ("fsdd", "baseline", True): 98,
        ("fsdd", "rejection", False): 85,
        ("fsdd", "vts", False): 97,
        ("grid-s1", "mfcc", True): 97,
        ("grid-s1", "cor-md-cmn", True): 97,
        ("grid-s1", "md", False): 78,
        ("grid-s1", "md-soft", False): 85,
        ("grid-s1", "vts", False): 91,
    }
    assert {cell: means[cell] for cell, floor in floors.items() if means[cell] < floor} == {}
