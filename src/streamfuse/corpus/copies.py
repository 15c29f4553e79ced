"""Keeping one recording out of two sets, under whatever names, speakers and containers."""

from collections.abc import Hashable

from streamfuse.corpus.fingerprint import Fingerprints
from streamfuse.corpus.manifest import SET_NAMES, Utterance

# The set that keeps a recording, if several have it. Utterances not yet in a set count as training.
PRECEDENCE = {"test": 0, "dev": 1, "train": 2, "": 2}
HELD_OUT = ("test", "dev")


def without_copies(
    utterances: list[Utterance], fingerprints: Fingerprints
) -> tuple[list[Utterance], list[str]]:
    """What remains, and a line for each copy that does not.

    A given test or development set keeps the copies within it. Training keeps none, since the
    missing sets are drawn from it.
    """
    originals: dict[Hashable, Utterance] = {}
    left_out = {}
    used = (each for each in utterances if each.split in PRECEDENCE)
    # By speaker, so that a speaker who is a copy of another goes whole; x.wav before x (1).wav.
    for each in sorted(used, key=lambda u: (PRECEDENCE[u.split], u.speaker.casefold(), len(u.id))):
        if not (found := fingerprints.of(each.clips[0])).sound:
            continue
        # With other words, the same peak is only a word that two joined strings share.
        keys = found.sound, (found.peak, each.words)
        original = originals.get(keys[0]) or originals.get(keys[1]) or each
        originals |= dict.fromkeys(keys, original)
        if original is not each and (each.split != original.split or each.split not in HELD_OUT):
            where = f" of the {SET_NAMES[original.split]} set" if original.split in HELD_OUT else ""
            left_out[each.id] = f"{each.id}: it is the same audio as {original.id}{where}"
    return [each for each in utterances if each.id not in left_out], sorted(left_out.values())
