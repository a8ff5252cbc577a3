"""Who may call `/v1`: the holder of SAYSO_API_TOKEN, and for approvals, of a source's token."""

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
    full: str | None = field(repr=False)
    sources: Mapping[str, str] = field(repr=False)
    """Maps each scoped token to its source."""

    async def scope(self, given: _Bearer) -> str | None:
        """Returns the source that the token is limited to, or None for the full token."""
        known = {**self.sources, **({self.full: None} if self.full else {})}
        for token, source in known.items():
            if given and hmac.compare_digest(given.credentials.encode(), token.encode()):
                return source
        if not known:
            raise Problem(401, ("Authorization", "/v1 is closed until SAYSO_API_TOKEN is set."))
        if given:
            raise Problem(401, ("Authorization", "This token is wrong. Check SAYSO_API_TOKEN."))
        raise Problem(401, ("Authorization", "Send SAYSO_API_TOKEN as a Bearer token."))

    async def require_full(self, given: _Bearer) -> None:
        if source := await self.scope(given):
            raise Problem(403, ("Authorization", f"This token is only for approvals of {source}."))
