"""The exceptions that users are meant to see."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

ERROR_MARK = "Error: "  # in a job's log, where the message for the user begins
DISK_FULL = "The disk is full. Free some space and run the same command again."


class Problem(NamedTuple):
    """One fault in the input. The check gathers them, so that all are reported at once."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class InputError(Exception):
    """A problem in what the user supplied. Its message stands alone, without a traceback."""


class UnusableAudio(InputError):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


def in_plain_words(error: InputError | OSError) -> str:
    if not isinstance(error, OSError) or not error.errno:
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    cause = os.strerror(error.errno)  # HDF5's own wording fills several lines
    return f"{error.filename}: {cause}." if error.filename else f"{cause}."


@contextmanager
def ending_plainly(mark: str = "") -> Iterator[None]:
    """End the process with a message in place of a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(mark + in_plain_words(error))


def changed_during_the_run(what: str) -> InputError:
    return InputError(f"{what} changed during the run. Run the same command again.")
