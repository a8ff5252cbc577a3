"""The routes for approvals, which agents that Sayso does not host ask through."""

import asyncio
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Request, Response

from sayso.api.bodies import Problem, documented, read_model
from sayso.api.models import ApprovalOut, NewApproval, NewOutcome
from sayso.api.tokens import Tokens
from sayso.api.waiting import Wait, Waiters
from sayso.domain.callers import DEFAULT_SOURCE
from sayso.domain.values import clean
from sayso.domain.views import GateOut
from sayso.runners.external import Approval, Approvals


def routes(approvals: Approvals, tokens: Tokens, waiters: Waiters) -> APIRouter:
    router = APIRouter(prefix="/approvals")
    token_scope: Any = Depends(tokens.scope)

    @router.post(
        "",
        status_code=202,
        openapi_extra=documented(NewApproval),
        response_model_exclude_unset=True,
    )
    async def ask(
        request: Request,
        response: Response,
        scope: str | None = token_scope,
        idempotency_key: Annotated[str | None, Header()] = None,
    ) -> ApprovalOut:
        """Posts a card. A repeat gets 200, or 409 if its body differs."""
        new = await read_model(request, NewApproval)
        if {".", ".."} & set((new.id or "").split("/")):
            raise Problem(422, ("id", "A URL cannot hold this, so it could not be read back."))
        if scope and new.source not in (None, scope):
            raise Problem(403, ("source", f"This token is only for approvals of {scope}."))
        source, asked = scope or new.source or DEFAULT_SOURCE, _one_question(new.asked())
        approval, is_new = await asyncio.to_thread(
            approvals.ask, asked, source, new.id, idempotency_key, new.requested_by
        )
        response.status_code = 202 if is_new else 200
        return _view(approval)

    @router.post(
        "/{id:path}/outcome",
        openapi_extra=documented(NewOutcome),
        response_model_exclude_unset=True,
    )
    async def report(id: str, request: Request, scope: str | None = token_scope) -> ApprovalOut:
        """Shows what happened on the card and in its thread."""
        new = await read_model(request, NewOutcome)
        return _view(
            await asyncio.to_thread(approvals.report, clean(id), scope, ok=new.ok, text=new.text)
        )

    @router.post("/{id:path}/cancel", response_model_exclude_unset=True)
    def cancel(id: str, scope: str | None = token_scope) -> ApprovalOut:
        """Withdraws an approval that is pending."""
        return _view(approvals.cancel(clean(id), scope))

    @router.get("/{id:path}", response_model_exclude_unset=True)
    async def get(id: str, wait: Wait = 0, scope: str | None = token_scope) -> ApprovalOut:
        """Returns the approval. With `wait`, it first waits that long for a verdict."""
        read = partial(approvals.get, clean(id), scope)
        return _view(
            await waiters.read(
                id, read, lambda found: found.run.status, seconds=wait, while_in=["waiting"]
            )
        )

    return router


def _one_question(asked: dict[str, Any]) -> dict[str, Any]:
    if "interrupt" in asked:
        if others := asked.keys() - {"interrupt", "response_schema"}:
            raise Problem(
                422, (min(others), "Send either `interrupt` or a payload's keys, not both.")
            )
    elif "response_schema" in asked:
        raise Problem(422, ("response_schema", "This goes with `interrupt`."))
    elif not asked.get("question", "").strip() and not _names_something(asked.get("action")):
        raise Problem(422, ("question", "Send a `question`, an `action` or an `interrupt`."))
    return asked


def _names_something(action: Any) -> bool:
    return any(action.values()) if isinstance(action, dict) else bool(action)


def _view(approval: Approval) -> ApprovalOut:
    run, verdict = approval.run, approval.verdict
    return ApprovalOut(
        id=run.thread_id,
        status=approval.status,
        verdict=None if verdict is None else dict(verdict),
        outcome=None if run.outcome is None else NewOutcome(ok=not run.error, text=run.outcome),
        gates=list(map(GateOut.of, approval.gates)),
        **({"resume": approval.resume[0]} if approval.resume else {}),
    )
