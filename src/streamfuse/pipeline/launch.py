"""`streamfuse run`: Snakemake on the packaged workflow, in the working folder."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from snakemake.cli import args_to_api, parse_args, parse_config
from snakemake.logging import logger

from streamfuse.config.loading import WORKFLOW_ROOT, gather, validate
from streamfuse.config.resolving import check_names
from streamfuse.config.studies import TARGETS
from streamfuse.errors import InputError
from streamfuse.pipeline.console import Console
from streamfuse.pipeline.project import SUMMARY
from streamfuse.storage.files import PARTIAL, can_write_in, read_json, remove, write_text
from streamfuse.storage.lock import exclusive

LOGS, LOCKS = Path("results/.logs"), Path("results/.running")
# Our own lock replaces Snakemake's, which a killed run would leave behind. Jobs are short, so
# choosing among them must be quick.
DEFAULTS = ["--nolock", "--rerun-incomplete", "--scheduler=greedy"]
QUERIES = """dryrun dag rulegraph filegraph d3dag lint list_rules list_target_rules summary
    detailed_summary print_compilation list_untracked""".split()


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
    parser, args = parse_args([f"--snakefile={WORKFLOW_ROOT / 'Snakefile'}", *DEFAULTS, *arguments])
    if args.cores is None and args.jobs is None:
        args.cores = parser.parse_args(["--cores=all"]).cores
    if args.executor in (None, "local"):
        # The limiter gains a repeating timer with each job, and soon takes most of a core.
        args.max_jobs_per_timespan = args.max_jobs_per_second = None
    return parser, args


def _build(args: Namespace, parser: ArgumentParser) -> bool:
    for pattern in ("*", "*/*", "*/cache/*/*"):
        for draft in Path("results").glob(f"{pattern}{PARTIAL}"):
            remove(draft)
    if args.verbose or args.printshellcmds:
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
        write_text(path, json.dumps(config))
        args.configfile, args.config, args.directory = [path.absolute()], None, None

    if any(getattr(args, query) for query in QUERIES):
        with TemporaryDirectory() as folder:
            hand_over(Path(folder) / "config.json")
            return 0 if args_to_api(args, parser) else 1
    with exclusive(LOCKS):
        hand_over(LOGS / "config.json")
        if not _build(args, parser):
            return 1
    is_whole = set(args.targets) <= {"all", *TARGETS} and not (args.until or args.omit_from)
    if is_whole and os.path.exists(SUMMARY):
        print(f"\n{read_json(SUMMARY)['headlines']}")
    return 0
