"""TIDIGITS (LDC93S10), adults only, split as Zhang does. A file's name is its transcript."""

from streamfuse.corpus.formats import Corpus, CorpusFormat
from streamfuse.corpus.manifest import Clip, Manifest, Utterance, audio_files
from streamfuse.corpus.splits import by_speaker, drawn
from streamfuse.corpus.vocabulary import DIGITS

WORDS = dict(zip("z123456789o", (*DIGITS, "oh"), strict=True))
LAYOUT = r"(train|test)/(man|woman|boy|girl)/([^/]+)/(([1-9zo]+)[ab])"
TEST_SPEAKERS_OF_A_GENDER = 5


def read(corpus: Corpus, seed: int) -> Manifest:
    """The test section's other speakers give the development set."""
    manifest, children = Manifest(), 0
    for path, match in audio_files(corpus.location, LAYOUT, manifest):
        section, group, initials, name, code = match.groups()
        if group in ("boy", "girl"):
            children += 1
            continue
        speaker, words = f"{group}-{initials}", tuple(WORDS[letter] for letter in code)
        split = "train" if section == "train" else "dev"
        manifest.utterances.append(
            Utterance(f"{speaker}-{name}", speaker, words, (Clip(path),), split)
        )
    if children:
        manifest.left_out.append(f"{children} files of children, whom the paper does not use")
    candidates = drawn((each.speaker for each in manifest.of("dev")), seed)
    for group in ("man-", "woman-"):
        tested = [name for name in candidates if name.startswith(group)][:TEST_SPEAKERS_OF_A_GENDER]
        manifest.utterances = by_speaker(manifest.utterances, dict.fromkeys(tested, "test"))
    return manifest


FORMAT = CorpusFormat(
    read,
    "TIDIGITS",
    rate=20000,
    how_to_get=(
        "TIDIGITS is missing. It is licensed by the Linguistic Data Consortium as LDC93S10 "
        "(https://catalog.ldc.upenn.edu/LDC93S10).\n"
        "With a copy:   ./run papers --config tidigits=DIR\n"
        "Without one:   ./run open   runs the same studies on open corpora, and needs no licence."
    ),
)
