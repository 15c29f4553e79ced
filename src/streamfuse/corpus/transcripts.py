"""Which words a transcript holds. Letter case, spacing, punctuation and tags do not count."""

import re
import unicodedata
from functools import lru_cache

# Corpora mark noises and unknown speech as [noise], <unk>, {cough}, ++breath++ or !SIL.
TAG = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}|\+\+[^+\s]+\+\+|(?<!\S)!sil\b")
APOSTROPHES = "\u2018\u2019\u02bc\u00b4`"
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"  # soft hyphen, zero-width and direction marks
HYPHENS = "\u2010\u2011"
PLAIN = str.maketrans(APOSTROPHES + HYPHENS, "'" * len(APOSTROPHES) + "--", INVISIBLE)
# These part two words even without a space: dashes, and Chinese, Indic, Arabic and Ethiopic stops.
STOPS = "\u2013\u2014\u3001\u3002\u0964\u0965|\u060c\u061b\u061f\u06d4\u1361-\u1368"
BETWEEN_WORDS = re.compile(rf'[\s;!?"“”„«»(){STOPS}]|\.{{2,}}|(?<!\d),|,(?!\d)')
SPOKEN_SIGNS = "#*%&@"  # punctuation to Unicode, but words on a keypad


def _is_punctuation(character: str) -> bool:
    return (
        unicodedata.category(character).startswith(("P", "Cc", "Cf"))
        and character not in SPOKEN_SIGNS
    )


@lru_cache(1 << 14)
def _bare(word: str) -> str:
    bare = word.strip("".join(filter(_is_punctuation, word)))
    return f"-{bare}" if bare[:1].isdigit() and word.startswith(f"-{bare}") else bare


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(PLAIN)).lower()


def words_of(text: str) -> tuple[str, ...]:
    words = BETWEEN_WORDS.split(TAG.sub(" ", _normalised(text)))
    return tuple(filter(None, map(_bare, words)))


def as_one_word(name: str) -> str:
    """`Zoom in` is zoom_in: with a space, it would be two words wherever a transcript is text."""
    return "_".join(words_of(name))


def tags_of(text: str) -> list[str]:
    return TAG.findall(_normalised(text))


def folded_name(name: str) -> str:
    """The same for all ways of typing one speaker's name."""
    return " ".join(_normalised(name).split()).rstrip(".,;:!?")
