"""Defines Sayso's errors. Each message is written for the person who can mend the cause."""


class SaysoError(Exception):
    """The message is shown as it is, without a traceback. Each line is one problem."""


class Unavailable(SaysoError):
    """The database cannot be reached just now, or takes no writes."""


class ServerDown(SaysoError):
    """An Agent Server does not answer, or refuses our key. Its runs wait until that is mended."""


class NotFound(SaysoError):
    """There is no such run or gate."""


class Invalid(SaysoError):
    """A request has a wrong value."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


class Conflict(SaysoError):
    """The run is not in a state that allows this."""


class RetryLater(Exception):
    """The job cannot be done here and now. It goes back on the queue, and frees its slot."""

    def __init__(self, seconds: float = 1) -> None:
        self.seconds = seconds  # how long the job waits before its next attempt
