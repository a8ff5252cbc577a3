"""Errors whose message is written for the person who can mend the cause."""


class SaysoError(Exception):
    """Shown as it is, without a traceback. Each line is one problem."""
