"""`open` and `papers` on miniature corpora in the real layouts, served on loopback."""

import hashlib
import io
import shutil
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

import numpy as np
import pytest
import soundfile
from scipy.io import savemat
from support import jobs_run, read_rows, speech, streamfuse, write_audio, write_config

from streamfuse.api import InputError, read_audio
from streamfuse.corpus.download import download

VOICES = "m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 f5".split()


def wav(samples, rate):
    soundfile.write(data := io.BytesIO(), samples, rate, format="WAV")
    return data.getvalue()


def archive(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def server():
    """Serves `files`. A name under /cut/ breaks off halfway the first time."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests[self.path] += 1
            if (data := httpd.files.get(self.path.rpartition("/")[2])) is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            is_cut = self.path.startswith("/cut/") and httpd.requests[self.path] == 1
            return self.wfile.write(data[: len(data) // (1 + is_cut)])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.files, httpd.requests, httpd.url = (
            {},
            Counter(),
            f"http://127.0.0.1:{httpd.server_port}",
        )
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        yield httpd
        httpd.shutdown()


def fetch(server, folder, *names, checksum=None, recordings=None, is_noise=False):
    sources = [
        {"url": f"{server.url}/{name}", "checksum": checksum, "recordings": recordings}
        for name in names
    ]
    return download(sources, is_noise, folder / "out", "the.setting")


def test_a_cut_off_download_is_retried_and_a_dead_source_passed_over(server, tmp_path):
    server.files["a.zip"] = archive({"x/a.wav": b"1" * 9999, "__MACOSX/x/._a.wav": b""})
    assert fetch(server, tmp_path, "dead.zip", "cut/a.zip", recordings=1).endswith("cut/a.zip")
    assert server.requests["/cut/a.zip"] == 2
    assert [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()] == [b"1" * 9999]


@pytest.mark.parametrize(
    ("member", "options", "cause"),
    [
        ("a.wav", {"checksum": "md5:" + "0" * 32}, "MD5 hash"),
        ("a.wav", {"checksum": "git:" + "0" * 40}, "does not match"),
        ("a.wav", {"recordings": 2}, "1 recordings, not 2"),
        ("../a.wav", {}, "outside its folder"),
    ],
)
def test_a_bad_download_names_the_address_and_setting_and_leaves_nothing(
    server, tmp_path, monkeypatch, member, options, cause
):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    server.files["a.zip"] = archive({member: b"1"})
    with pytest.raises(InputError, match=f"(?s){server.url}/a.zip: .*{cause}.*the.setting"):
        fetch(server, tmp_path, "a.zip", **options)
    assert list(tmp_path.iterdir()) == []


def test_a_matlab_noise_gets_noisexs_rate(server, tmp_path):
    savemat(data := io.BytesIO(), {"f16": np.array([[100], [-200]], "int16")})
    server.files["f16.mat"] = data.getvalue()
    fetch(server, tmp_path, "f16.mat", is_noise=True)
    np.testing.assert_equal(read_audio(tmp_path / "out/noise.wav"), ([0.5, -1], 19980))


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
    zhang = {"methods": ["baseline"], "noises": ["factory1"], "snrs": [20]}
    config = {
        "download_folder": "shared cache",
        "downloads": {
            "grid": [
                {
                    "url": f"{server.url}/cut/grid.zip",
                    "checksum": f"md5:{hashlib.md5(server.files['grid.zip']).hexdigest()}",
                }
            ],
            "audiomnist": [{"url": f"{server.url}/digits.zip", "recordings": 48}],
        },
        "noises": dict.fromkeys(["white", "f16", "factory1"], noises),
        "experiments": {
            "audiomnist": zhang,
            "tidigits": zhang,
            "grid": {"methods": ["mfcc"], "snrs": ["clean"]},
        },
    }
    write_config(tmp_path, config)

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
