"""The one exception that users are meant to see."""


class InputError(Exception):
    """A problem in what the user supplied. Its message stands alone, without a traceback."""
