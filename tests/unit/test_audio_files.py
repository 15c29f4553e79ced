import numpy as np
import pytest
from support import RATE, speech, write_audio

from streamfuse.api import InputError, read_audio


@pytest.fixture
def plain():
    """Samples that even eight bits hold exactly."""
    return (np.round(speech() * 128) / 128).astype("f")


@pytest.mark.parametrize(
    ("container", "subtype"),
    [("WAV", s) for s in ("PCM_U8", "PCM_16", "PCM_24", "FLOAT")]
    + [("NIST", "PCM_16"), ("FLAC", "PCM_16")],
)
def test_any_coding_under_a_wav_name_is_the_same_audio(tmp_path, plain, container, subtype):
    write_audio(tmp_path / "a.wav", plain, format=container, subtype=subtype)
    samples, rate = read_audio(tmp_path / "a.wav")
    assert (samples.tolist(), rate) == (plain.tolist(), RATE)


def test_shorten_decodes_exactly(shared, tmp_path):
    files = sorted((shared / "data/sphere").glob("*_shn.sph"))
    assert len(files) == 4
    for file in files:
        (tmp_path / "a.wav").write_bytes(file.read_bytes())
        expected, rate = read_audio(str(file).replace("_shn.sph", ".wav"))
        np.testing.assert_equal(read_audio(tmp_path / "a.wav"), (expected, rate))
        (tmp_path / "a.wav").write_bytes(file.read_bytes()[:9000])
        with pytest.raises(InputError, match=r"a\.wav"):
            read_audio(tmp_path / "a.wav")


def test_channels_are_averaged(tmp_path, plain):
    write_audio(tmp_path / "a.wav", np.c_[plain, 0 * plain])
    assert read_audio(tmp_path / "a.wav")[0].tolist() == (plain / 2).tolist()


@pytest.mark.parametrize("container", ["WAV", "WAVEX", "NIST", "FLAC"])
def test_a_truncated_file_is_refused(tmp_path, plain, container):
    write_audio(path := tmp_path / "cut.wav", plain, format=container)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"cut\.wav"):
        read_audio(path)


def test_a_wav_written_to_a_pipe_is_whole(tmp_path, plain):
    write_audio(path := tmp_path / "a.wav", plain)
    data = path.read_bytes()
    path.write_bytes(data[:40] + b"\xff\xff\xff\xff" + data[44:])
    assert read_audio(path)[0].tolist() == plain.tolist()


def test_audio_past_the_limit_is_refused(tmp_path):
    write_audio(tmp_path / "long.wav", np.zeros(121 * RATE))
    with pytest.raises(InputError, match="121 s; the limit is 120 s"):
        read_audio(tmp_path / "long.wav")


def test_headerless_audio_is_refused(tmp_path):
    (tmp_path / "a.raw").write_bytes(bytes(999))
    with pytest.raises(InputError, match="convert it to WAV"):
        read_audio(tmp_path / "a.raw")
