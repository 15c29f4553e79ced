"""HTK's file formats: models, word networks, features and labels."""

import math
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from streamfuse.arrays import Array
from streamfuse.hmm import model
from streamfuse.hmm.model import Grammar, Lexicon, Mixtures, slots_of

SILENCE, PAUSE = "SIL", "SP"  # words are in lower case, so these cannot clash
MFCC_D_A = 6 | 0o400 | 0o1000
KINDS = {"MFCC_0_D_A": MFCC_D_A | 0o20000, "MFCC_E_D_A": MFCC_D_A | 0o100, "USER": 9}


def word_name(word: str) -> str:
    """HTK reads any byte as an octal escape."""
    return "".join(chr(b) if b < 128 and chr(b).isalnum() else f"\\{b:03o}" for b in word.encode())


def feature_file(frames: Array, kind: str, period_s: float) -> bytes:
    header = struct.pack(
        ">iihh", len(frames), round(period_s * 1e7), 4 * frames.shape[1], KINDS[kind]
    )
    return header + frames.astype(">f4").tobytes()


def label_file(transcripts: Mapping[str, Sequence[str]]) -> str:
    lines = ["#!MLF!#"]
    for name, words in transcripts.items():
        lines += [f'"*/{name}.lab"', *(f'"{word_name(word)}"' for word in words), "."]
    return "\n".join(lines) + "\n"


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.7e}" for value in values)


def _state(state: int, streams: Sequence[Mixtures], weights: Sequence[float]) -> Iterator[str]:
    yield f'~s "s{state}"'
    yield "<NUMMIXES> " + " ".join(
        str(each.first[state + 1] - each.first[state]) for each in streams
    )
    yield f"<SWEIGHTS> {len(weights)} {_numbers(weights)}"
    for number, each in enumerate(streams, 1):
        yield f"<STREAM> {number}"
        for index, row in enumerate(range(*each.first[state : state + 2]), 1):
            yield f"<MIXTURE> {index} {each.weights[row]:.7e}"
            yield f"<MEAN> {each.means.shape[1]} {_numbers(each.means[row])}"
            yield f"<VARIANCE> {each.means.shape[1]} {_numbers(each.variances[row])}"


def _hmm(name: str, states: Sequence[int], matrix: Array) -> Iterator[str]:
    yield f'~h "{name}" <BEGINHMM> <NUMSTATES> {len(matrix)}'
    yield from (f'<STATE> {index} ~s "s{state}"' for index, state in enumerate(states, 2))
    yield f"<TRANSP> {len(matrix)}"
    yield from map(_numbers, matrix)
    yield "<ENDHMM>"


def _chain(rows: Array) -> Array:
    stay, leave = np.r_[0, rows[:, model.STAY], 0], np.r_[1, rows[:, model.LEAVE]]
    return np.asarray(np.diag(stay) + np.diag(leave, 1))


def model_file(
    lexicon: Lexicon,
    transitions: Array,
    streams: Sequence[Mixtures],
    weights: Sequence[float],
    kind: str,
) -> str:
    sizes = [each.means.shape[1] for each in streams]
    lines = [
        f"~o <STREAMINFO> {len(sizes)} {' '.join(map(str, sizes))}",
        f"<VECSIZE> {sum(sizes)} <{kind}> <DIAGC>",
    ]
    for state in range(lexicon.state_count):
        lines += _state(state, streams, weights)
    silence = np.zeros((model.SILENCE_STATES + 2,) * 2)
    silence[0, 1:-1], silence[1:-1, 1:] = (
        1 / model.SILENCE_STATES,
        transitions[: model.SILENCE_STATES],
    )
    lines += _hmm(SILENCE, range(model.SILENCE_STATES), silence)
    lines += _hmm(PAUSE, [model.PAUSE_STATE], _chain(transitions[[model.PAUSE_ROW]]))
    for word, states in lexicon.states.items():
        lines += _hmm(word_name(word), states, _chain(transitions[states]))
    return "\n".join(lines) + "\n"


def dictionary_and_list(lexicon: Lexicon) -> tuple[str, str]:
    words = [*map(word_name, lexicon.words)]
    entries = [f"{SILENCE} [] {SILENCE}", f"{PAUSE} [] {PAUSE}", *(f"{w} {w}" for w in words)]
    return "\n".join(entries) + "\n", "\n".join([SILENCE, PAUSE, *words]) + "\n"


def word_network(lexicon: Lexicon, transitions: Array, grammar: Grammar, penalty: float) -> str:
    """Our grammar as a lattice, whose arcs carry the word penalty and the pause's odds."""
    nodes, arcs = ["!NULL"], []

    def branch(start: int, choices: Mapping[str, float], end: int | None = None) -> int:
        if end is None:
            end = len(nodes)
            nodes.append("!NULL")
        for word, score in choices.items():
            arcs.extend([(start, len(nodes), score), (len(nodes), end, 0.0)])
            nodes.append(word)
        return end

    silence = {
        SILENCE: math.log(model.SILENCE_STATES),
        "!NULL": 0.0,
    }  # we enter it anywhere for free
    enter, skip = np.log(transitions[model.TEE_ROW, [model.ENTER, model.SKIP]])
    here = first = branch(0, silence)
    for index, slot in enumerate(slots_of(grammar, lexicon.words)):
        here = branch(here, {PAUSE: enter, "!NULL": skip}) if index else here
        here = branch(here, {word_name(word): -penalty for word in slot if word in lexicon.lengths})
    if not grammar:
        branch(here, {PAUSE: enter, "!NULL": skip}, first)
    branch(here, silence)
    lines = ["VERSION=1.0", f"N={len(nodes)} L={len(arcs)}"]
    lines += [f"I={index} W={word}" for index, word in enumerate(nodes)]
    lines += [f"J={index} S={a} E={b} l={score:.5f}" for index, (a, b, score) in enumerate(arcs)]
    return "\n".join(lines) + "\n"
