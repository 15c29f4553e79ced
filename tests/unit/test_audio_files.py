import io

import av
import numpy as np
import pytest
import soundfile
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


@pytest.mark.parametrize("container", ["WAV", "WAVEX", "NIST", "FLAC", "OGG", "CAF", "W64"])
def test_a_truncated_file_is_refused(tmp_path, plain, container):
    write_audio(path := tmp_path / "cut.wav", plain, format=container)
    assert len(read_audio(path)[0]) >= len(plain)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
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


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def encoded(samples, container, codec, file):
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = RATE
        output.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


@pytest.mark.parametrize(
    ("container", "codec", "file"),
    [
        ("mp3", "libmp3lame", io.BytesIO),
        ("mp3", "libmp3lame", Pipe),
        ("ipod", "aac", io.BytesIO),
        ("flac", "flac", Pipe),
    ],
)
def test_compressed_audio_is_read_to_its_end(tmp_path, plain, container, codec, file):
    (tmp_path / "a").write_bytes(encoded(plain, container, codec, file()))
    samples, rate = read_audio(tmp_path / "a")
    assert 0 <= len(samples) - len(plain) < 0.3 * rate
    assert np.correlate(samples, plain).max() / (plain @ plain) == pytest.approx(1, abs=0.15)


def test_a_cut_mp3_is_refused(tmp_path, plain):
    data = encoded(plain, "mp3", "libmp3lame", io.BytesIO())
    (tmp_path / "a.mp3").write_bytes(data[: len(data) // 2])
    with pytest.raises(InputError, match="cut short"):
        read_audio(tmp_path / "a.mp3")


def test_a_wav_whose_header_was_never_finished_is_whole(tmp_path, plain):
    write_audio(path := tmp_path / "a.wav", plain)
    data = path.read_bytes()
    path.write_bytes(b"RIFF" + bytes(4) + data[8:40] + bytes(4) + data[44:])
    assert read_audio(path)[0].tolist() == plain.tolist()


def test_a_cut_wav_is_refused_however_long_its_header(tmp_path, plain):
    write_audio(path := tmp_path / "a.wav", plain)
    data = path.read_bytes()
    path.write_bytes(
        data[:36] + b"JUNK" + (9000).to_bytes(4, "little") + bytes(9000) + data[36:5000]
    )
    with pytest.raises(InputError, match="cut short"):
        read_audio(path)


def test_an_inverted_channel_does_not_cancel_the_speech(tmp_path, plain):
    write_audio(tmp_path / "a.wav", np.c_[plain, -plain])
    assert read_audio(tmp_path / "a.wav")[0].tolist() == plain.tolist()


def test_any_bytes_may_follow_a_sphere_header(tmp_path, plain):
    write_audio(path := tmp_path / "a.sph", plain, format="NIST")
    data = path.read_bytes()
    end = data.index(b"end_head\n") + len(b"end_head\n")
    path.write_bytes(data[:end].ljust(1024, b"\xe9") + data[1024:])
    assert read_audio(path)[0].tolist() == plain.tolist()


@pytest.mark.parametrize("container", ["WAV", "FLAC", "NIST"])
def test_a_span_is_exactly_that_part_of_the_file(tmp_path, random, container):
    write_audio(path := tmp_path / "a", random.normal(0, 0.1, 20 * RATE), format=container)
    whole = read_audio(path)[0]
    for start in range(39):
        part = read_audio(path, (start / 2, start / 2 + 1))[0]
        np.testing.assert_equal(part, whole[start * RATE // 2 :][:RATE])


def test_a_playlist_does_not_lead_to_other_files(here, plain):
    write_audio("a.wav", plain)
    (here / "list.wav").write_text("ffconcat version 1.0\nfile a.wav\n")
    with pytest.raises(InputError, match="cannot be read as audio"):
        read_audio("list.wav")


def test_big_endian_wav(tmp_path, plain):
    write_audio(tmp_path / "a.wav", plain, endian="BIG")
    assert read_audio(tmp_path / "a.wav")[0].tolist() == plain.tolist()


@pytest.mark.parametrize("blocks", range(20, 24))
@pytest.mark.parametrize("subtype", ["GSM610", "IMA_ADPCM"])
def test_telephone_codings_are_read_as_libsndfile_reads_them(tmp_path, plain, subtype, blocks):
    write_audio(path := tmp_path / "a.wav", plain[: 320 * blocks + 7], subtype=subtype)
    np.testing.assert_equal(read_audio(path), soundfile.read(path))


def test_bytes_after_the_audio_are_not_audio(tmp_path, plain):
    write_audio(sphere := tmp_path / "a.sph", plain, format="NIST")
    (mp3 := tmp_path / "a.mp3").write_bytes(encoded(plain, "mp3", "libmp3lame", io.BytesIO()))
    for path, slack in ((sphere, 0), (mp3, 0.15 * RATE)):
        path.write_bytes(path.read_bytes() + bytes(3000))
        assert 0 <= len(read_audio(path)[0]) - len(plain) <= slack
