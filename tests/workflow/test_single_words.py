"""Single words from a download to a stored model, alone and joined."""

import io
from itertools import product

import numpy as np
import soundfile
from hosting import archive
from support import RATE, VOICES, read_rows, speech, streamfuse, tiny_config, write_config


def test_arabic_commands_alone_and_joined(server, tmp_path):
    files = dict.fromkeys(("x/train.csv", "x/val.csv", "x/test.csv"), "file,class\n")
    for (n, voice), word, take in product(enumerate(VOICES), ("one", "six", "zoom in"), range(4)):
        name = f"dataset/{word}/{n:08}_NO_{take:02}.wav"
        samples = speech(word, voice, take)
        hiss = np.random.default_rng([n, take]).normal(0, 3e-4, len(samples))
        soundfile.write(data := io.BytesIO(), samples + hiss, RATE, format="WAV")
        files[f"x/{name}"] = data.getvalue()
        files[f"x/{('train', 'val', 'train', 'test')[n]}.csv"] += f"{name},{word}\n"
    server.files["a.zip"] = archive(files)
    corpus = {"format": "arabic-commands"}
    config = tiny_config(corpus=corpus, methods=["cmn"], snrs=["clean"], noises=[], mixtures=1)
    config["experiments"]["joined"] = config["experiments"]["tiny"] | {
        "corpus": corpus | {"words": ["six", "zoom in"], "join": True}
    }
    downloads = {"arabic-commands": {"url": f"{server.url}/a.zip", "recordings": 48}}
    config |= {"run": ["tiny", "joined"], "downloads": downloads, "download_folder": "cache"}
    write_config(tmp_path, config)
    tables = [f"results/{name}/accuracy.csv" for name in config["run"]]
    streamfuse(tmp_path, "run", "--cores", 1, *tables)

    alone, joined = (read_rows(tmp_path / f"results/{n}/utterances.csv") for n in config["run"])
    assert {row["hypothesis"] for row in alone} == {"one", "six", "zoom_in"}
    said = [word for row in joined for word in row["reference"].split()]
    assert (sorted(said), len(joined)) == (["six"] * 4 + ["zoom_in"] * 4, 4)
    assert sum(row["hypothesis"] == row["reference"] for row in joined) >= 3

    [file] = tmp_path.glob("cache/*/x/dataset/zoom in/00000000_NO_00.wav")
    assert streamfuse(tmp_path, "transcribe", "results/tiny", file).stdout.endswith("\tzoom_in\n")
    streamfuse(tmp_path, "export", "results/tiny", "--method", "cmn")
