"""Exchanges messages with help desks. `tasks.py` repeats each call until it has worked."""

import httpx

_MESSAGE_REFUSED_STATUSES = (400, 410, 413, 422)
_LONGEST_WAIT_SECONDS = 3600


class Failed(Exception):
    """A call to a help desk failed. The text is shown in Slack, so it holds no URL or token."""

    def __init__(self, problem: str, *, is_final: bool = False, retry_after: float = 0) -> None:
        super().__init__(problem)
        self.is_final = is_final
        self.retry_after = retry_after


def send(http: httpx.Client, request: httpx.Request) -> httpx.Response:
    try:
        return http.send(request)
    except httpx.HTTPError as error:
        raise Failed(f"no answer ({type(error).__name__})") from error


def require_success(response: httpx.Response) -> None:
    """Raises Failed, which is final only if the message itself is refused: a token can be fixed."""
    if response.is_success:
        return
    raise Failed(
        f"HTTP {response.status_code}",
        is_final=response.status_code in _MESSAGE_REFUSED_STATUSES,
        retry_after=_retry_after(response),
    )


def _retry_after(response: httpx.Response) -> int:
    header = response.headers.get("retry-after", "")
    if not header.isdecimal():
        return 0
    return min(int(header[:6]), _LONGEST_WAIT_SECONDS)
