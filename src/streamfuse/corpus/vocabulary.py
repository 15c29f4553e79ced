"""The papers' words."""

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

# Each of GRID's six slots, by the letter that stands for a word in a file's name.
GRID_CODES = (
    {"b": "bin", "l": "lay", "p": "place", "s": "set"},
    {"b": "blue", "g": "green", "r": "red", "w": "white"},
    {"a": "at", "b": "by", "i": "in", "w": "with"},
    {letter: letter for letter in "abcdefghijklmnopqrstuvxyz"},
    dict(zip("z123456789", DIGITS, strict=True)),
    {"a": "again", "n": "now", "p": "please", "s": "soon"},
)
GRID_SLOTS = [list(slot.values()) for slot in GRID_CODES]

# Phones in the CMU Pronouncing Dictionary; the other words have two.
_PHONES = {
    1: "a e i o",
    3: "bin blue five four nine one q red set soon three white with x",
    4: "again green place please six zero",
    5: "seven",
}
GRID_STATES = {word: 4 for slot in GRID_SLOTS for word in slot} | {
    word: 2 * phones for phones, words in _PHONES.items() for word in words.split()
}
