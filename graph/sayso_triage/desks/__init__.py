"""Connects the triage graph to help desks, the systems in which a support team keeps its tickets.

This file turns HTTP failures into `Failed`, for both `zendesk.py` and `webhook.py`. `tasks.py`
stores each call, and repeats it after a failure that is not final.
"""

import httpx

# These statuses refuse the message itself, so sending it again would not help.
_MESSAGE_REFUSED_STATUSES = (400, 410, 413, 422)
_LONGEST_WAIT_SECONDS = 3600


class Failed(Exception):
    """A call to a help desk failed. The text is shown in Slack, so it holds no URL or token."""

    def __init__(self, problem: str, *, is_final: bool = False, retry_after: float = 0) -> None:
        # A final failure is not retried. Any other waits at least `retry_after` seconds.
        super().__init__(problem)
        self.is_final = is_final
        self.retry_after = retry_after


def send(http: httpx.Client, request: httpx.Request) -> httpx.Response:
    """Sends the request, and raises Failed if no response comes. It does not check the status."""
    try:
        return http.send(request)
    except httpx.HTTPError as error:
        raise Failed(f"no answer ({type(error).__name__})") from error


def require_success(response: httpx.Response) -> None:
    """Raises Failed unless the response is a success.

    The failure is final only if the message itself was refused. Others, such as a 401, are retried,
    since someone may fix the token in the meantime.
    """
    if response.is_success:
        return
    raise Failed(
        f"HTTP {response.status_code}",
        is_final=response.status_code in _MESSAGE_REFUSED_STATUSES,
        retry_after=_retry_after(response),
    )


def _retry_after(response: httpx.Response) -> int:
    """Returns the seconds in the Retry-After header, or 0 if it is missing or is a date."""
    header = response.headers.get("retry-after", "")
    if not header.isdecimal():
        return 0
    # Six digits already exceed the longest wait, and `int` refuses a string of thousands of digits.
    return min(int(header[:6]), _LONGEST_WAIT_SECONDS)
