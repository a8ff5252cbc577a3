"""Checks who calls `/v1`. SAYSO_API_TOKEN opens all of it, and a source's token its approvals."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from sayso.api.bodies import Problem

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


@dataclass(frozen=True, eq=False)
class Tokens:
    """These are the tokens that a server accepts. The methods are FastAPI dependencies."""

    full: str | None = field(repr=False)
    """The value of SAYSO_API_TOKEN."""
    sources: Mapping[str, str] = field(repr=False)
    """Maps each scoped token to its source."""

    async def scope(self, bearer: _Bearer) -> str | None:
        """Returns the source that the token is limited to, or None for the full token."""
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
        source = await self.scope(bearer)
        if source:
            raise Problem(403, ("Authorization", f"This token is only for approvals of {source}."))
