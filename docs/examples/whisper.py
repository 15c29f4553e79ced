"""Another recogniser in the same tables: Whisper, loaded by name from Hugging Face."""

import re
from functools import cache

import soxr
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

DIGITS = "zero one two three four five six seven eight nine".split()


@cache
def load(name):
    return WhisperProcessor.from_pretrained(name), WhisperForConditionalGeneration.from_pretrained(
        name
    )


def transcribe(samples, rate, model="openai/whisper-tiny"):
    processor, network = load(model)
    heard = processor(soxr.resample(samples, rate, 16000), sampling_rate=16000, return_tensors="pt")
    with torch.inference_mode():
        tokens = network.generate(heard.input_features, language="en", max_new_tokens=32)
    text = processor.batch_decode(tokens, skip_special_tokens=True)[0]
    spelled = re.sub(r"[0-9]", lambda digit: f" {DIGITS[int(digit[0])]} ", text)
    return re.sub(r"[^\w']", " ", spelled)
