"""`open` and `papers` on miniature corpora in the real layouts, served on loopback."""

import hashlib
import io
import shutil
import subprocess
from itertools import product

import soundfile
from changes import TABLES
from hosting import archive
from support import (
    COMMAND,
    RATE,
    jobs_run,
    read_rows,
    speech,
    streamfuse,
    tiny_config,
    write_audio,
    write_config,
    write_project,
)

VOICES = "m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 f5".split()


def wav(samples, rate):
    soundfile.write(data := io.BytesIO(), samples, rate, format="WAV")
    return data.getvalue()


def test_open_and_papers_run_to_their_tables(server, tmp_path, random):
    sentences = {"bbaf2n": "bin blue at f two now", "lgbx1s": "lay green by x one soon"}
    grid = {
        f"audio_25k/s{n}/{code}.wav": wav(speech(text, voice, rate=25000), 25000)
        for (n, voice), (code, text) in product(enumerate(VOICES, 1), sentences.items())
    }
    digits = {
        f"AudioMNIST-x/data/{n:02}/{digit}_{n:02}_{take}.wav": wav(
            speech(word, voice, take, 48000)[12000:-12000], 48000
        )
        for (n, voice), (digit, word), take in product(
            enumerate(VOICES), {1: "one", 6: "six"}.items(), range(2)
        )
    }
    for (n, voice), (name, text) in product(
        enumerate(VOICES * 2), {"1A": "one", "O6B": "oh six"}.items()
    ):
        section = "TRAIN" if n < 12 else "TEST"
        write_audio(
            tmp_path / f"LDC/TIDIGITS/{section}/{('MAN', 'WOMAN')[n % 2]}/A{n}/{name}.WAV",
            speech(text, voice, n, 20000),
            20000,
            format="NIST",
        )
    noise = wav(random.normal(0, 0.1, 40000), 19980)
    server.files |= {"grid.zip": archive(grid), "digits.zip": archive(digits), "noise.wav": noise}
    blob = hashlib.sha1(b"blob %d\0" % len(noise) + noise).hexdigest()
    noises = {
        "download": [
            f"{server.url}/dead.wav",
            {"url": f"{server.url}/noise.wav", "checksum": f"git:{blob}"},
        ]
    }
    once = {"seed": 1, "readings": "first"}
    zhang = once | {"methods": ["baseline"], "noises": ["factory1"], "snrs": [20]}
    config = {
        "download_folder": "shared cache",
        "downloads": {
            "grid": [
                {
                    "url": f"{server.url}/grid.zip",
                    "checksum": f"md5:{hashlib.md5(server.files['grid.zip']).hexdigest()}",
                }
            ],
            "audiomnist": [{"url": f"{server.url}/digits.zip", "recordings": 48}],
        },
        "noises": dict.fromkeys(["white", "f16", "factory1"], noises),
        "experiments": {
            "audiomnist": zhang,
            "tidigits": zhang,
            "grid": once | {"methods": ["mfcc"], "snrs": ["clean"]},
        },
    }
    write_config(tmp_path, config)
    server.mishaps = ["cut"]

    assert "./run open" in streamfuse(tmp_path, "run", "papers", succeeds=False).stderr
    streamfuse(tmp_path, "run", "open")
    rows = read_rows(tmp_path / "results/accuracy.csv")
    assert [(row["experiment"], row["words"]) for row in rows] == [
        ("audiomnist", "8"),
        ("grid", "48"),
    ]
    assert int(rows[1]["hits"]) > 40

    requests = server.requests.copy()
    shutil.rmtree(tmp_path / "results/grid")
    streamfuse(tmp_path, "run", "papers", "--config", "tidigits=LDC")
    rows = read_rows(tmp_path / "results/accuracy.csv")
    assert [(row["experiment"], row["words"]) for row in rows] == [
        ("tidigits", "30"),
        ("grid", "48"),
    ]
    assert (server.requests, jobs_run(tmp_path)["download"]) == (requests, 0)
    assert "audiomnist/report.html" in (tmp_path / "results/report.html").read_text()


def with_downloaded_noise(folder, server, random):
    write_project(folder)
    server.files.setdefault("fan.wav", wav(random.normal(0, 0.1, 3 * RATE), RATE))
    noises = {"fan": {"download": f"{server.url}/fan.wav"}}
    write_config(folder, tiny_config() | {"noises": noises, "download_folder": "../downloads"})
    return folder


def test_two_projects_at_once_share_one_transfer(server, tmp_path, random):
    folders = [with_downloaded_noise(tmp_path / name, server, random) for name in "ab"]
    server.mishaps = [(429, {"Retry-After": 8})]
    runs = [subprocess.Popen([*COMMAND, "run", TABLES], cwd=folder) for folder in folders]
    assert [run.wait() for run in runs] == [0, 0]
    assert server.sent == len(server.files["fan.wav"])


def test_a_damaged_download_is_fetched_again(server, tmp_path, random):
    streamfuse(folder := with_downloaded_noise(tmp_path / "a", server, random), "run", TABLES)
    [noise] = tmp_path.glob("downloads/*/noise.wav")
    noise.unlink()
    noise.write_bytes(server.files["fan.wav"][:999])
    shutil.rmtree(folder / "results")
    streamfuse(folder, "run", TABLES)
    assert noise.read_bytes() == server.files["fan.wav"]
