"""Recognise one test condition with one method."""

from streamfuse.arrays import Json
from streamfuse.methods.recogniser import Recogniser
from streamfuse.steps.context import Context
from streamfuse.storage.files import write_json
from streamfuse.storage.store import side_by_side


def run(job: Context, recogniser: str, features: Json) -> None:
    loaded = Recogniser.load(recogniser, trust=True)
    paths = map(loaded.decode, side_by_side(features))
    write_json(job.output, [" ".join(loaded.words(path)) for path in paths])
