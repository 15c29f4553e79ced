"""`streamfuse run`: Snakemake on the packaged workflow, in the working folder."""

import json
import logging
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from snakemake.cli import args_to_api, parse_args, parse_config
from snakemake.logging import logger
from snakemake.settings.enums import RerunTrigger

from streamfuse.config.loading import WORKFLOW_ROOT, gather, validate
from streamfuse.config.resolving import check_names
from streamfuse.errors import InputError
from streamfuse.pipeline.console import Console
from streamfuse.pipeline.project import MERGED
from streamfuse.storage.files import can_write_in, write_text
from streamfuse.storage.lock import exclusive

LOGS, LOCKS = Path("results/.logs"), Path("results/.running")
HEADLINES = Path("results/.streamfuse/headlines.txt")
# The user's flags and profiles win over these.
DEFAULTS = {
    "nolock": True,  # ours takes its place, since a killed run would leave Snakemake's behind
    "rerun_incomplete": True,
    "rerun_triggers": {RerunTrigger.MTIME},  # the records know the rest better
    "scheduler": "greedy",  # jobs are short, so choosing among them must be quick
}
# The limiter gains a repeating timer with each job, and soon takes most of a core.
LOCAL_DEFAULTS = {"max_jobs_per_timespan": None, "max_jobs_per_second": None}
QUERIES = """dryrun dag rulegraph filegraph d3dag lint list_rules list_target_rules summary
    detailed_summary print_compilation list_untracked report""".split()


def _parse(arguments: list[str]) -> tuple[ArgumentParser, Namespace]:
    profiles = WORKFLOW_ROOT / "workflow" / "profiles"
    arguments = [
        part for a in arguments for part in (a.split("=", 1) if a.startswith("--profile=") else [a])
    ]
    for index, name in enumerate(arguments[1:], 1):
        if (
            arguments[index - 1] == "--profile"
            and not os.path.exists(name)
            and (profiles / name).is_dir()
        ):
            arguments[index] = str(profiles / name)
    arguments = [f"--snakefile={WORKFLOW_ROOT / 'Snakefile'}", *arguments]
    parser, given = parse_args(arguments)
    parser.set_defaults(**DEFAULTS | (LOCAL_DEFAULTS if given.executor in (None, "local") else {}))
    args = parser.parse_args(arguments[: [*arguments, "--"].index("--")])
    args.targets = given.targets
    if args.cores is None and args.jobs is None:
        args.cores = parser.parse_args(["--cores=all"]).cores
    return parser, args


def _stop_as_on_ctrl_c(record: logging.LogRecord) -> bool:
    """Snakemake's own answer to SIGTERM can deadlock. It is set up just before this record."""
    if getattr(vars(record).get("event"), "value", None) == "run_info":
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    return True


def _build(args: Namespace, parser: ArgumentParser) -> bool:
    logger.addFilter(_stop_as_on_ctrl_c)
    if args.verbose or args.printshellcmds:
        (LOGS / "snakemake.log").unlink(missing_ok=True)
        return bool(args_to_api(args, parser))
    console = Console(sys.stderr)
    logger.addFilter(console)
    try:
        with (LOGS / "snakemake.log").open("w", encoding="utf-8") as log, redirect_stderr(log):
            succeeded = bool(args_to_api(args, parser))
    finally:
        console.close()
    if not succeeded:
        print(f"\n{console.failure(LOGS / 'snakemake.log')}", file=sys.stderr)
    return succeeded


def launch(arguments: list[str]) -> int:
    parser, args = _parse(arguments)
    files, overrides = [os.path.abspath(file) for file in args.configfile or []], args.config
    if args.directory:
        os.makedirs(args.directory, exist_ok=True)
        os.chdir(args.directory)
    try:
        config = gather(files, parse_config(overrides))
    except ValueError as error:
        raise InputError(f"--config: {error} Targets go before it.") from error
    check_names(validate(config))
    if not can_write_in(cache := user_cache_path("snakemake")):
        raise InputError(
            f"{cache} cannot be written. Set XDG_CACHE_HOME or HOME to a folder of yours."
        )

    def hand_over(path: Path) -> None:
        """Snakemake and a cluster's jobs read one merged copy, however the files were saved."""
        write_text(path, json.dumps({MERGED: config}))
        args.configfile, args.config, args.directory = [path.absolute()], None, None

    if any(getattr(args, query) for query in QUERIES):
        with TemporaryDirectory() as folder:
            hand_over(Path(folder) / "config.json")
            return 0 if args_to_api(args, parser) else 1
    with exclusive(LOCKS):
        hand_over(LOGS / "config.json")
        if not _build(args, parser):
            return 1
    is_whole = set(args.targets) <= {"all", "open", "papers"} and not (args.until or args.omit_from)
    if is_whole and HEADLINES.exists():
        print(f"\n{HEADLINES.read_text('utf-8')}")
    return 0
