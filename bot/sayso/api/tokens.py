"""Checks the Bearer token of each request to `/v1`.

SAYSO_API_TOKEN is the full token, which opens every route. A source (a program that asks for
approvals) can have a token of its own, which opens only that source's approvals.
"""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from sayso.api.bodies import Problem

# FastAPI's own error for a missing token is off, so that `scope` can say what to send.
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


@dataclass(frozen=True, eq=False)
class Tokens:
    """These are the tokens that a server accepts. The methods are FastAPI dependencies."""

    full: str | None = field(repr=False)
    """The value of SAYSO_API_TOKEN."""
    sources: Mapping[str, str] = field(repr=False)
    """Maps each source's own token to the name of that source."""

    async def scope(self, bearer: _Bearer) -> str | None:
        """Returns the source that the token is limited to, or None for the full token.

        A token that is missing or unknown gets a 401 response, which `Problem` carries.
        """
        known: dict[str, str | None] = dict(self.sources)
        if self.full:
            known[self.full] = None
        for token, source in known.items():
            if bearer and hmac.compare_digest(bearer.credentials.encode(), token.encode()):
                return source
        if not known:
            raise Problem(401, ("Authorization", "/v1 is closed until SAYSO_API_TOKEN is set."))
        if bearer:
            raise Problem(401, ("Authorization", "This token is wrong. Check SAYSO_API_TOKEN."))
        raise Problem(401, ("Authorization", "Send SAYSO_API_TOKEN as a Bearer token."))

    async def require_full(self, bearer: _Bearer) -> None:
        """Refuses every token but the full one. A source's own token gets a 403 response."""
        source = await self.scope(bearer)
        if source:
            raise Problem(403, ("Authorization", f"This token is only for approvals of {source}."))
