"""The jobs of one experiment. Each gets only the settings that affect its result."""

import os
import re
from pathlib import Path
from typing import Any

from streamfuse.arrays import Json
from streamfuse.config.resolving import as_published
from streamfuse.corpus.defaults import with_defaults
from streamfuse.corpus.fingerprint import Fingerprints, digest_of
from streamfuse.corpus.manifest import SPLITS, Clip, Utterance
from streamfuse.corpus.reading import read_corpus
from streamfuse.corpus.splits import UNUSED
from streamfuse.limits import MAX_NOISE_S
from streamfuse.methods import catalogue
from streamfuse.pipeline.jobs import Job

TYPICAL_UTTERANCE_S, TYPICAL_BYTES_A_SECOND = 2, 32000
DOWNLOADED_HOURS = {"train": 10, "dev": 0.3, "test": 1.5}


def _hours(utterances: tuple[Utterance, ...]) -> float:
    """Estimated from a sample of file sizes, since opening each file would slow every run."""
    sample = [clip for each in utterances[:: len(utterances) // 20 + 1] for clip in each.clips]
    seconds = [
        os.path.getsize(source) / TYPICAL_BYTES_A_SECOND
        if not span and os.path.isfile(source)
        else TYPICAL_UTTERANCE_S
        for source, span, *_ in sample
    ]
    return sum(len(each.clips) for each in utterances) * sum(seconds) / max(len(seconds), 1) / 3600


def _label(name: str) -> str:
    if not catalogue.is_own_file(name):
        return name
    stem = re.sub(r"\W", "_", Path(name).stem)
    return f"{stem}-{digest_of(name)[:6]}"


def _own_source(name: str, method: Json) -> Json:
    return {name: method["sources"][name]} if catalogue.is_own_file(name) else {}


class Plan:
    def __init__(self, experiment: Json, fingerprints: Fingerprints, downloads: Path) -> None:
        self.fingerprints, self.download_folder = fingerprints, downloads
        corpus = experiment["corpus"]
        # A corpus that is downloaded can be listed only by the jobs that follow the download.
        self.manifest = (
            None if corpus["download"] else read_corpus(corpus, experiment["seed"], fingerprints)
        )
        self.experiment = experiment = with_defaults(experiment, self.manifest, fingerprints)
        self.jobs: dict[tuple[str, str], Job] = {}
        self.gate: list[Job] = []  # what the jobs added from now on wait for
        self.floor: Job | None = None
        self.common = {"rate": experiment["sample_rate"], "seed": experiment["seed"]}
        self.shape = {key: experiment[key] for key in ("mixtures", "silence_factor")}
        self.noises = {noise["name"]: self._noise(noise) for noise in experiment["noises"]}
        self.check = self._prepare_corpus()
        self.gate = [self.check]
        self.conditions = self._conditions()
        self.dev = self._add("mix_dev", "dev", audio=self.audio["dev"], seed=experiment["seed"])
        self._publish()

    def _add(self, rule: str, label: str, output: str = "", /, **arguments: Any) -> Job:
        job = Job(self.experiment["name"], rule, label, arguments, after=self.gate, output=output)
        sources = [
            arguments[key] for key in ("audio", "features") if isinstance(arguments.get(key), Job)
        ]
        job.hours = max((each.hours for each in sources or job.inputs), default=0)
        return self.jobs.setdefault((rule, job.name), job)

    def _download(self, name: str, sources: list[Json], setting: str, is_noise: bool) -> Job:
        folder = self.download_folder / f"{name}-{digest_of(sources)[:8]}"
        arguments = {"sources": sources, "is_noise": is_noise, "setting": setting}
        job = Job(
            self.experiment["name"],
            "download",
            folder.name,
            arguments,
            output=f"{folder}/source.json",
        )
        return self.jobs.setdefault(("download", folder.name), job)

    def _noise(self, noise: Json) -> Job:
        name, path, downloads = noise["name"], noise.get("path"), []
        if "download" in noise:
            downloads = [self._download(name, noise["download"], f"noises.{name}.path", True)]
            path = os.path.join(os.path.dirname(downloads[0].output), "noise.wav")
        digest = (
            self.fingerprints.of(Clip(noise["path"]), MAX_NOISE_S).exact
            if "path" in noise
            else None
        )
        job = self._add(
            "noise", name, path=path, digest=digest, generator=noise.get("generator"), **self.common
        )
        job.after = downloads
        return job

    def _prepare_corpus(self) -> Job:
        """Add the jobs that read each set's audio, and return the one that checks them."""
        corpus = self.experiment["corpus"]
        sources: dict[str, Json] = {}
        if (manifest := self.manifest) is None:
            setting = f"experiments.{self.experiment['name']}.corpus.path"
            self.gate = [self._download(corpus["format"], corpus["download"], setting, False)]
            corpus = corpus | {"path": os.path.dirname(self.gate[0].output)}
            sources, listing = {split: {"corpus": corpus} for split in SPLITS}, None
        else:
            notes = [manifest.left_out, sorted(manifest.tags), manifest.guessed_encodings]
            listing = digest_of([manifest.problems, notes, manifest.of(UNUSED)])
            for split in SPLITS:
                listed = tuple(manifest.of(split))
                sources[split] = {
                    "corpus": {"format": corpus["format"]},
                    "listed": listed,
                    "digest": self.fingerprints.utterances(listed),
                }
        self.audio = {}
        for split, source in sources.items():
            is_padded = split in corpus["padded_sets"]
            job = self.audio[split] = self._add(
                "prepare", split, split=split, is_padded=is_padded, **source, **self.common
            )
            job.hours = _hours(source["listed"]) if listing else DOWNLOADED_HOURS[split]
        language = {key: self.experiment[key] for key in ("states", "grammar")}
        return self._add(
            "check", "corpus", corpus=corpus, listing=listing, sets=self.audio,
            noises=self.noises, **language, **self.common,
        )  # fmt: skip

    def _conditions(self) -> list[Json]:
        test, snrs, seed = self.audio["test"], self.experiment["snrs"], self.experiment["seed"]
        conditions = [{"noise": "none", "snr": "clean", "audio": test}] if "clean" in snrs else []
        for name, noise in self.noises.items():
            for snr in (snr for snr in snrs if snr != "clean"):
                mixed = self._add(
                    "mix", f"{name}@{snr:g}", audio=test, seed=seed, noise=noise, name=name, snr=snr
                )
                conditions.append({"noise": name, "snr": f"{snr:g}", "audio": mixed})
        return conditions

    def _features(self, front_end: str, audio: Job, method: Json) -> Job:
        more: Json = {"sources": _own_source(front_end, method)}
        if front_end == "subtracted":
            more["floor"] = self._floor()
        if front_end == "oracle":
            more["clean"] = self.audio["dev" if audio is self.dev else "test"]
        rule = "features" if audio in (self.audio["train"], self.dev) else "test_features"
        return self._add(
            rule, f"{_label(front_end)}@{audio.label}", front_end=front_end, audio=audio, **more
        )

    def _all_features(self, audio: Job, method: Json) -> dict[str, Job]:
        return {name: self._features(name, audio, method) for name in catalogue.front_ends(method)}

    def _hmm(self, method: Json) -> Job:
        front_end, audio = catalogue.training_front_end(method["lead"]), self.audio["train"]
        return self._add(
            "train",
            _label(front_end),
            features=self._features(front_end, audio, method),
            audio=audio,
            front_end=front_end,
            states=self.experiment["states"],
            **self.shape,
        )

    def _model(self, model: str, method: Json) -> list[Job]:
        """The lead's own HMM, a model of the states along its alignment, or a network's members."""
        hmm, front_end = self._hmm(method), catalogue.training_front_end(model)
        if front_end == hmm.arguments["front_end"]:
            return [hmm]
        alignment = self._add("align", hmm.label, hmm=hmm, features=hmm.arguments["features"])
        shared: Json = {
            "alignment": alignment,
            "features": self._features(front_end, self.audio["train"], method),
        }
        if model != catalogue.NETWORK:
            label = f"{_label(front_end)}@{hmm.label}"
            return [self._add("fit", label, front_end=front_end, **shared, **self.shape)]
        recipe = {key: method["network"][key] for key in ("noise", "voices", "steps")}
        noises = list(self.noises.values()) if recipe["noise"] == "test" else []
        shared |= {"recipe": recipe, "noises": noises, **self.common}
        return [
            self._add("network", f"{recipe['noise']}-{i + 1}@{hmm.label}", member=i, **shared)
            for i in range(method["network"]["members"])
        ]

    def _floor(self) -> Job:
        if self.floor is None:
            methods = as_published(["ss", "rejection"], not self.experiment["grammar"])
            self.floor = self._add(
                "tune_floor",
                "subtraction",
                hmm=self._hmm(methods[0]),
                audio=self.dev,
                methods=methods,
                floors=self.experiment["subtraction_floor"],
                grammar=self.experiment["grammar"],
            )
        return self.floor

    def _tune(self, method: Json) -> Job:
        return self._add(
            "tune",
            method["name"],
            hmm=self._hmm(method),
            grammar=self.experiment["grammar"],
            method={key: value for key, value in method.items() if key not in ("name", "origin")},
            models={
                each["model"]: self._model(each["model"], method) for each in method["streams"]
            },
            features=self._all_features(self.dev, method),
            floor=self._floor() if method["subtraction"] else None,
        )

    def _cell(self, method: Json, recogniser: Job | None, condition: Json) -> Json:
        audio = condition["audio"]
        label = f"{method['name']}@{audio.label}"
        cell = {"method": method["name"], "noise": condition["noise"], "snr": condition["snr"]}
        if recogniser is None:
            own = {key: method[key] for key in ("recogniser", "sources", "options")}
            return cell | {"decoded": self._add("recognise", label, audio=audio, **own)}
        inputs = {"recogniser": recogniser, "features": self._all_features(audio, method)}
        cell["decoded"] = self._add("decode", label, **inputs)
        cell["decoded"].hours = audio.hours
        if (
            method["name"] == "rejection"
            and [s["likelihood"] for s in method["streams"]] == ["rejection"] * 2
        ):
            cell["sensitivity"] = self._add("sensitivity", label, **inputs)
        return cell

    def _publish(self) -> None:
        experiment = self.experiment
        folder = f"results/{experiment['name']}"
        recognisers = {
            each["name"]: self._tune(each) for each in experiment["methods"] if each["streams"]
        }
        cells = [
            self._cell(method, recognisers.get(method["name"]), condition)
            for method in experiment["methods"]
            for condition in self.conditions
        ]
        self.tables = self._add(
            "tables",
            "tables",
            f"{folder}/cache/tables.json",
            experiment=experiment,
            check=self.check,
            recognisers=recognisers,
            cells=cells,
            jobs=sorted([job.rule, job.label, job.key] for job in self.jobs.values()),
        )
        self.report = self._add(
            "report", "report", f"{folder}/cache/report.json", tables=self.tables,
            clean=self.audio["test"], conditions=self.conditions,
        )  # fmt: skip
