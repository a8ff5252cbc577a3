"""Exchanges messages with help desks. `tasks.py` repeats each call until it has worked."""

import httpx


class Failed(Exception):
    """A call to a help desk failed. The text is shown in Slack, so it holds no URL or token."""

    def __init__(self, problem: str, *, is_final: bool = False, retry_after: float = 0) -> None:
        super().__init__(problem)
        self.is_final, self.retry_after = is_final, retry_after


def send(http: httpx.Client, request: httpx.Request) -> httpx.Response:
    try:
        return http.send(request)
    except httpx.HTTPError as error:
        raise Failed(f"no answer ({type(error).__name__})") from error


def require_success(response: httpx.Response) -> None:
    """Raises Failed, which is final only if the message itself is refused: a token can be fixed."""
    if not response.is_success:
        wait = response.headers.get("retry-after", "")
        raise Failed(
            f"HTTP {response.status_code}",
            is_final=response.status_code in (400, 410, 413, 422),
            retry_after=min(int(wait[:6]), 3600) if wait.isdecimal() else 0,
        )
