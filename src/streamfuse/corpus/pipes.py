"""Understanding a wav.scp pipe that only converts a file. No pipe is ever run."""

import os
import re
import shlex
from typing import NamedTuple

from streamfuse.errors import InputError

_FILE = r" (?P<file>-|pipe:0?|[^-\s]\S*)"
_FLAC_FLAGS = r"(?: -[cdsf]+| -o -| --(?:decode|stdout|silent|totally-silent))*"
_SOX_FLAGS = r" -[qDRG]| -V\d?| --no-dither| --ignore-length"
_FFMPEG_FLAGS = r" -y| -vn| -nostdin| -nostats| -hide_banner| -(?:v|loglevel|threads) \S+"
# Each program with all the options that leave the sound as it is, but for its rate and channel.
CONVERSIONS = [
    rf"cat{_FILE}",
    rf"sph2pipe(?: -f \w+| -p| -c (?P<channel>[12]))*{_FILE}(?: -f \w+| -p)*",
    rf"flac{_FLAC_FLAGS}{_FILE}{_FLAC_FLAGS}",
    rf"sox(?:{_SOX_FLAGS}| -t ?\S+)*{_FILE}"
    rf"(?:{_SOX_FLAGS}| (?:-t ?|--type[ =])\.?wav| -L| (?:-b ?|--bits )(?:16|24|32)"
    r"| (?:-e ?|--encoding )(?:signed|float)\S*| (?:-c ?|--channels )(?P<channels>[12])"
    r"| (?:-r ?|--rate )(?P<rate>[1-9]\d*k?))* -(?: remix (?P<channel>[1-9]))?",
    rf"ffmpeg(?:{_FFMPEG_FLAGS}| -f \w+)* -i{_FILE}"
    rf"(?:{_FFMPEG_FLAGS}| -f wav| -(?:acodec|c:a|codec:a) pcm_(?:s16|s24|s32|f32)le| -ab \w+"
    r"| -map 0:a(?::0)?| -sample_fmt s16| -ac (?P<channels>[12])| -ar (?P<rate>[1-9]\d*k?))*"
    r" (?:-|pipe:1?|/dev/stdout)",
]
STANDARD_INPUT = ("-", "pipe:", "pipe:0")
SILENCED_ERRORS = re.compile(r"\s2>\s*/dev/null")
REFUSAL = (
    "its wav.scp entry is a shell pipe that does more than convert a file, and no pipe is ever "
    "run. Save the pipe's output as a file, and write that file's path instead"
)


class Conversion(NamedTuple):
    file: str
    channel: int | None = None  # from 0
    is_mixed_down: bool = False
    rate: int | None = None


def _commands(entry: str) -> list[list[str]]:
    words = shlex.shlex(SILENCED_ERRORS.sub("", entry), posix=True, punctuation_chars=True)
    words.whitespace_split, words.commenters = True, ""
    commands: list[list[str]] = [[]]
    for word in words:
        if word == "|":
            commands.append([])
        else:
            commands[-1].append(word)
    return commands[:-1]


def _options(command: list[str]) -> dict[str, str]:
    program, *arguments = command
    # In the patterns a space parts two words, so those inside a word are hidden.
    line = " ".join([os.path.basename(program), *(a.replace(" ", "\0") for a in arguments)])
    for pattern in CONVERSIONS:
        if match := re.fullmatch(pattern, line):
            return {name: v.replace("\0", " ") for name, v in match.groupdict().items() if v}
    raise InputError(REFUSAL)


def conversion_in(entry: str) -> Conversion:
    try:
        first, *later = map(_options, _commands(entry))
    except ValueError as error:  # a quote left open, or no command
        raise InputError(REFUSAL) from error
    if first["file"] in STANDARD_INPUT or any(o["file"] not in STANDARD_INPUT for o in later):
        raise InputError(REFUSAL)
    conversion = Conversion(first["file"])
    for options in (first, *later):
        if conversion.channel is None and not conversion.is_mixed_down:
            if "channel" in options:
                conversion = conversion._replace(channel=int(options["channel"]) - 1)
            elif options.get("channels") == "1":
                conversion = conversion._replace(is_mixed_down=True)
        if "rate" in options:
            rate = int(options["rate"].replace("k", "000"))
            conversion = conversion._replace(rate=min(rate, conversion.rate or rate))
    return conversion
