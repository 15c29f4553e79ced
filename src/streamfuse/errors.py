"""The exceptions that users are meant to see."""


class InputError(Exception):
    """A problem in what the user supplied. Its message stands alone, without a traceback."""


class JobFailed(Exception):
    """A job's process ended badly. Its log has the cause."""
