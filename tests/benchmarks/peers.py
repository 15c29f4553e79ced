"""The same task in HTK and Kaldi: 39 MFCCs, whole-word models, our sizes and our 16 passes.

Each stage returns its cost. Preparing lists and graphs of the grammar is not counted.
"""

import re
import shlex
from pathlib import Path

import numpy as np
from measuring import Cost, run

from streamfuse.export import htk
from streamfuse.hmm.model import Lexicon, Mixtures
from streamfuse.hmm.update import schedule


class Peer:
    def __init__(self, task, rows, folder):
        self.task, self.folder, self.lexicon = task, folder, Lexicon(task.states)
        self.sets = {
            split: dict(
                sorted((Path(row["path"]).stem, row) for row in rows if row["split"] == split)
            )
            for split in ("train", "test")
        }
        folder.mkdir(parents=True)

    def write(self, name, *lines):
        (self.folder / name).write_text("\n".join(lines) + "\n")

    def call(self, *commands):
        return sum((run(self.folder, *shlex.split(command)) for command in commands), Cost())


class Htk(Peer):
    """Baum-Welch from a flat start, with a tee pause from the fourth pass."""

    program = "HERest"

    def features(self):
        settings = {
            "SOURCEFORMAT": "WAV",
            "TARGETKIND": "MFCC_0_D_A",
            "TARGETRATE": 1e5,
            "WINDOWSIZE": 2.5e5,
            "NUMCHANS": 26,
        }
        self.write("mfcc.cfg", *(f"{key} = {value}" for key, value in settings.items()))
        self.write(
            "pairs",
            *(
                f'"{row["path"]}" {name}.mfc'
                for rows in self.sets.values()
                for name, row in rows.items()
            ),
        )
        for split, rows in self.sets.items():
            self.write(split, *(f"{name}.mfc" for name in rows))
        return self.call("HCopy -C mfcc.cfg -S pairs")

    def _flat_start(self):
        sample = [
            np.fromfile(self.folder / f"{name}.mfc", ">f4", offset=12)
            for name in [*self.sets["train"]][:500]
        ]
        frames, count = np.concatenate(sample).reshape(-1, 39), self.lexicon.state_count
        means, variances = (np.tile(each, (count, 1)) for each in (frames.mean(0), frames.var(0)))
        flat = Mixtures(np.arange(count + 1), np.ones(count), means, variances, means, means)
        models = htk.model_file(
            self.lexicon, self.lexicon.initial_transitions(), [flat], [1], "MFCC_0_D_A"
        )
        self.write(
            "models", models, '~v "varFloor1" <VARIANCE> 39', *map(str, 0.01 * frames.var(0))
        )
        for name, text in zip(
            ("dict", "names"), htk.dictionary_and_list(self.lexicon), strict=True
        ):
            self.write(name, text.strip())
        for file, gap in (("plain.mlf", " "), ("paused.mlf", " SP ")):
            labels = {
                name: f"SIL {row['text'].replace(' ', gap)} SIL".split()
                for name, row in self.sets["train"].items()
            }
            self.write(file, htk.label_file(labels).strip())

    def training(self):
        self._flat_start()
        self.write("edits", "AT 1 3 0.3 {SP.transP}")
        cost, size = self.call("HHEd -H models edits names"), 1
        for number, target in enumerate(schedule(self.task.mixtures)):
            if target > size:
                size, factor = target, 1 if self.task.grammar else 2
                self.write(
                    "edits",
                    f"MU {size} {{*.state[2-14].mix}}",
                    f"MU {factor * size} {{SIL.state[2-4].mix}}",
                )
                cost += self.call("HHEd -H models edits names")
            labels = "plain.mlf" if number < 3 else "paused.mlf"
            cost += self.call(f"HERest -t 250 150 1000 -I {labels} -S train -H models -M . names")
        return cost

    def decoding(self):
        choices = " ".join(
            f"( {' | '.join(slot)} )" for slot in self.task.grammar or [self.lexicon.words]
        )
        self.write("grammar", f"( SIL {choices if self.task.grammar else f'< {choices} >'} SIL )")
        self.write("dict", "SIL [] SIL", *(f"{word} {word} SP" for word in self.lexicon.words))
        self.call("HParse grammar network")
        return self.call("HVite -t 250 -o ST -w network -S test -i heard -H models dict names")

    def heard(self):
        return dict(re.findall(r'"(\S+)\.rec"\n([^.]*)\.', (self.folder / "heard").read_text()))


class Kaldi(Peer):
    """Viterbi training from equal alignments. Each word is one phone, and silence is phone 1."""

    program = "gmm-est"
    unscaled = "--transition-scale=1 --self-loop-scale=1"

    def features(self):
        options, cost = (
            f"--dither=0 --num-mel-bins=26 --use-energy=false --sample-frequency={self.task.rate}",
            Cost(),
        )
        for split, rows in self.sets.items():
            self.write(f"{split}.scp", *(f"{name} {row['path']}" for name, row in rows.items()))
            cost += self.call(
                f"compute-mfcc-feats {options} scp:{split}.scp ark:static",
                f"add-deltas ark:static ark:{split}",
            )
        return cost

    def _ids(self, words):
        return [2 + self.lexicon.words.index(word) for word in words]

    def _language(self):
        entries = []
        for phone, length in enumerate([3, *map(self.task.states.get, self.lexicon.words)], 1):
            entries += ["<TopologyEntry>", f"<ForPhones> {phone} </ForPhones>"]
            for state in range(length):
                arcs = f"<Transition> {state} 0.6 <Transition> {state + 1} 0.4"
                entries.append(f"<State> {state} <PdfClass> {state} {arcs} </State>")
            entries += [f"<State> {length} </State>", "</TopologyEntry>"]
        self.write("topology", "<Topology>", *entries, "</Topology>")
        # State 0 may take a silence; state 1 has just had one.
        words = [
            f"{state} 0 {word} {word}" for state in (0, 1) for word in self._ids(self.lexicon.words)
        ]
        self.write("lexicon.txt", "0 1 1 0", *words, "0", "1")
        slots = self.task.grammar or [self.lexicon.words] * 2
        final = len(slots) if self.task.grammar else 1
        arcs = [
            f"{n} {min(n + 1, final)} {word} {word}"
            for n, slot in enumerate(slots)
            for word in self._ids(slot)
        ]
        self.write("grammar.txt", *arcs, str(final))
        texts = {name: self._ids(row["text"].split()) for name, row in self.sets["train"].items()}
        self.write("texts", *(" ".join(map(str, [name, *ids])) for name, ids in texts.items()))
        self.call(
            "fstcompile grammar.txt grammar",
            "fstcompile lexicon.txt unsorted",
            "fstarcsort --sort_type=olabel unsorted lexicon",
        )

    def training(self):
        self._language()
        cost = self.call(
            "subset-feats --n=100 ark:train ark:sample",
            "gmm-init-mono --train-feats=ark:sample topology 39 model tree",
            "compile-train-graphs tree model lexicon ark:texts ark:graphs",
        )
        align = "align-equal-compiled"
        for size in schedule(self.task.mixtures):
            growth = (
                f"--mix-up={size * self.lexicon.state_count} --power=0 --min-gaussian-occupancy=3"
            )
            cost += self.call(
                f"{align} ark:graphs ark:train ark:paths",
                "gmm-acc-stats-ali model ark:train ark:paths sums",
                f"gmm-est {growth} model sums model",
            )
            align = f"gmm-align-compiled {self.unscaled} --acoustic-scale=1 "
            align += "--beam=100 --retry-beam=400 model"
        return cost

    def decoding(self):
        self.call(f"compile-graph {self.unscaled} tree model lexicon grammar graph")
        return self.call(
            "gmm-decode-faster --beam=250 --acoustic-scale=1 model graph ark:test ark,t:heard"
        )

    def heard(self):
        lines = map(str.split, (self.folder / "heard").read_text().splitlines())
        return {name: " ".join(self.lexicon.words[int(i) - 2] for i in ids) for name, *ids in lines}
