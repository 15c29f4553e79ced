"""Transfers from a host on loopback that cuts, throttles and serves bad files."""

import hashlib
import io
import tarfile
import time
from email.utils import formatdate

import numpy as np
import pytest
from hosting import archive
from scipy.io import savemat

from streamfuse.api import InputError, read_audio
from streamfuse.config.loading import BUILTIN_FILE, read_file
from streamfuse.corpus.download import download
from streamfuse.corpus.origins import Origin

AUDIO = bytes(range(256)) * 40
ARCHIVE = archive({"x/a.wav": AUDIO, "__MACOSX/x/._a.wav": b""})
MD5 = f"md5:{hashlib.md5(ARCHIVE).hexdigest()}"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr("time.sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def fetch(server, tmp_path):
    server.files["a.zip"] = ARCHIVE

    def run(*names, checksum=None, recordings=None, is_noise=False):
        sources = [
            Origin(f"{server.url}/{name}", checksum, recordings) for name in names or ["a.zip"]
        ]
        download(sources, is_noise, tmp_path / "out", tmp_path / "transfers", "the.setting")
        return [path.read_bytes() for path in (tmp_path / "out").rglob("*.wav")]

    return run


def test_a_dead_source_is_passed_over_at_once(server, fetch, waits):
    assert (fetch("dead.zip", "a.zip", recordings=1), waits) == ([AUDIO], [])
    assert all(headers["User-Agent"].startswith("streamfuse/") for headers in server.requests)


def test_a_transfer_is_resumed_for_as_long_as_it_gains(server, fetch):
    server.mishaps = ["cut"] * 10
    assert fetch(checksum=MD5) == [AUDIO]
    assert (len(server.requests), server.sent) == (11, len(ARCHIVE))


def test_a_host_that_cannot_resume_sends_all_again(server, fetch):
    server.mishaps, server.resumes = ["cut"], False
    assert fetch() == [AUDIO]


def test_a_web_page_in_the_files_place_loses_nothing(server, fetch):
    server.mishaps = ["cut", (200, {"Content-Type": "text/html", "Content-Length": 0})]
    assert (fetch(), server.sent) == ([AUDIO], len(ARCHIVE))


def test_a_cut_that_no_length_reveals_is_found_by_the_checksum(server, fetch):
    server.mishaps = [(200, {})]
    assert fetch(checksum=MD5) == [AUDIO]


def test_the_next_run_resumes_after_minutes_of_refusals(server, fetch, waits):
    server.mishaps = ["cut", *[(503, {})] * 99]
    with pytest.raises(InputError, match="answered 503"):
        fetch()
    assert sum(waits) > 300
    server.mishaps = []
    assert (fetch(), server.sent) == ([AUDIO], len(ARCHIVE))


def test_a_file_that_changed_since_the_cut_is_not_spliced(server, fetch):
    server.mishaps = ["cut", (404, {})]
    with pytest.raises(InputError):
        fetch()
    server.files["a.zip"] = archive({"b.wav": AUDIO[::-1]})
    assert fetch() == [AUDIO[::-1]]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, fetch, waits, as_date):
    pause = formatdate(time.time() + 900, usegmt=True) if as_date else "900"
    server.mishaps = [(429, {"Retry-After": pause})]
    assert (fetch(), waits) == ([AUDIO], [pytest.approx(900, abs=60)])


def test_the_archive_is_kept_if_unpacking_fails(server, fetch, monkeypatch):
    def full_disk(*_):
        raise OSError("full")

    with monkeypatch.context() as patched, pytest.raises(OSError, match="full"):
        patched.setattr("zipfile.ZipFile.extractall", full_disk)
        fetch()
    assert (fetch(), len(server.requests)) == ([AUDIO], 1)


def test_a_kept_file_that_is_no_archive_is_fetched_again(server, fetch):
    server.files["a.zip"] = b"<html>Try later</html>"
    with pytest.raises(InputError, match="kept as"):
        fetch()
    server.files["a.zip"] = ARCHIVE
    assert fetch() == [AUDIO]


@pytest.mark.parametrize(
    ("member", "options", "cause"),
    [
        ("a.wav", {"checksum": "md5:" + "0" * 32}, "does not match"),
        ("a.wav", {"checksum": "git:" + "0" * 40}, "does not match"),
        ("a.wav", {"recordings": 2}, "1 recordings, not 2"),
        ("../a.wav", {}, "outside its folder"),
    ],
)
def test_a_bad_download_names_the_address_and_setting(
    server, fetch, tmp_path, member, options, cause
):
    server.files["a.zip"] = archive({member: b"1"})
    with pytest.raises(InputError, match=f"(?s){server.url}/a.zip: .*{cause}.*the.setting"):
        fetch(**options)
    assert list(tmp_path.rglob("*.wav")) == []


def tarred(*names):
    """With a link too."""
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as tar:
        link = tarfile.TarInfo("link.wav")
        link.type, link.linkname = tarfile.SYMTYPE, "../elsewhere.wav"
        tar.addfile(link)
        for member in map(tarfile.TarInfo, names):
            member.size = len(AUDIO)
            tar.addfile(member, io.BytesIO(AUDIO))
    return data.getvalue()


def test_a_tar_gives_its_recordings_and_lists_and_no_link(server, fetch, tmp_path):
    server.files["a.tar.gz"] = tarred("./yes/a.wav", "./testing_list.txt", "./run.sh")
    assert fetch("a.tar.gz", recordings=1) == [AUDIO]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"yes", "testing_list.txt"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tarred("../a.wav"), "outside its folder"),
        (tarred("a.wav")[:-20], "not a sound tar.gz"),
        (tarred("a.wav")[:-8] + bytes(8), "not a sound tar.gz"),
    ],
    ids=["outside", "cut", "damaged"],
)
def test_a_bad_tar_is_refused(server, fetch, tmp_path, content, cause):
    server.files["a.tar.gz"] = content
    with pytest.raises(InputError, match=cause):
        fetch("a.tar.gz")
    assert list(tmp_path.rglob("*.wav")) == []


def test_a_matlab_noise_gets_noisexs_rate(server, fetch, tmp_path):
    savemat(data := io.BytesIO(), {"f16": np.array([[100], [-200]], "int16")})
    server.files["f16.mat"] = data.getvalue()
    fetch("f16.mat", is_noise=True)
    np.testing.assert_equal(read_audio(tmp_path / "out/noise.wav"), ([0.5, -1], 19980))


def test_m109_has_only_its_full_band_source():
    [source] = read_file(BUILTIN_FILE)["noises"]["m109"]["download"]
    assert source["url"].endswith("m109.mat")
