"""Recognise one test condition with a user's function from audio to text."""

from streamfuse.arrays import Json
from streamfuse.corpus.transcripts import words_of
from streamfuse.errors import InputError
from streamfuse.plugins import plugin_function
from streamfuse.steps.context import Context
from streamfuse.storage.files import write_json
from streamfuse.storage.store import Store

MAY_USE_NETWORK = True  # to fetch a pretrained model


def run(job: Context, audio: str, recogniser: str, sources: Json, options: Json) -> None:
    transcribe, store, texts = plugin_function(recogniser, "transcribe", sources), Store(audio), []
    for samples in store:
        text = transcribe(samples, store.description["rate"], **options)
        if not isinstance(text, str):
            raise InputError(
                f"{recogniser}: `transcribe` must return a str, not {type(text).__name__}."
            )
        texts.append(" ".join(words_of(text)))
    write_json(job.output, texts)
