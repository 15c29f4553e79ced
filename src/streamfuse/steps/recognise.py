"""Recognise one test condition with a user's function from audio to text."""

from pathlib import Path

from streamfuse.corpus.transcripts import words_of
from streamfuse.errors import InputError
from streamfuse.methods.method import Method
from streamfuse.plugins import OwnCode
from streamfuse.storage.store import Store
from streamfuse.storage.values import write_value


def run(audio: Path, words: Path, method: Method) -> None:
    name, store, texts = str(method.recogniser), Store(audio), []
    transcribe = OwnCode.read([name], method.files).function(name, "transcribe")
    for samples in store:
        if not isinstance(text := transcribe(samples, store.rate, **method.options), str):
            raise InputError(f"{name}: `transcribe` must return a str, not {type(text).__name__}.")
        texts.append(" ".join(words_of(text)))
    write_value(words, texts)
