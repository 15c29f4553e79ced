"""The `streamfuse` command. Each subcommand imports what it needs, so that all start quickly."""

import argparse
import io
import sys
from pathlib import Path

from streamfuse.compute.collection import lasting_objects
from streamfuse.errors import InputError, in_plain_words


def _init(args: argparse.Namespace) -> int:
    from streamfuse.config.loading import DEFAULT_FILE

    if Path("config.yaml").exists():
        raise InputError("config.yaml already exists here, and is left as it is.")
    Path("config.yaml").write_bytes(DEFAULT_FILE.read_bytes())
    print("Wrote config.yaml. Edit it, then: streamfuse run")
    return 0


def _transcribe(args: argparse.Namespace) -> int:
    from streamfuse.audio.reading import read_audio
    from streamfuse.methods.finding import load_recogniser

    recogniser, status = load_recogniser(args.experiment, args.method, args.trust), 0
    for file in args.files:
        try:
            print(f"{file}\t{recogniser.transcribe(*read_audio(file))}")
        except InputError as error:
            print(error, file=sys.stderr)
            status = 1
    return status


def _export(args: argparse.Namespace) -> int:
    from streamfuse.export.experiment import export

    print(f"Wrote {export(args.experiment, args.method, args.output, args.trust)}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="streamfuse", description="Speech recognition in noise.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="build experiments here; takes Snakemake's own arguments")
    commands.add_parser("init", help="write a config.yaml to edit").set_defaults(command=_init)
    transcribe = commands.add_parser("transcribe", help="print the words in audio files")
    export = commands.add_parser("export", help="write a model and its data in HTK's formats")
    for each, command, usual in ((transcribe, _transcribe, "adaptive"), (export, _export, "mfcc")):
        each.add_argument("experiment", type=Path, help="a folder such as results/fsdd")
        each.add_argument("--method", help=f"by default {usual}, where that was built")
        each.add_argument(
            "--trust", action="store_true", help="run the Python in a model that is not your own"
        )
        each.set_defaults(command=command)
    transcribe.add_argument("files", nargs="+", metavar="file")
    export.add_argument(
        "--output", type=Path, help="a new folder; by default EXPERIMENT/export/METHOD"
    )
    return parser


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of a word
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if sys.argv[1:2] == ["run"]:
            with lasting_objects():
                from streamfuse.pipeline.launch import launch
            return launch(sys.argv[2:])
        args = _parser().parse_args()
        return int(args.command(args))
    except (InputError, OSError) as error:
        print(in_plain_words(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
