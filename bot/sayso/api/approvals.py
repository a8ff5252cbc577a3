"""The routes for approvals, which agents that Sayso does not host ask through."""

import asyncio
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response

from sayso.api import models
from sayso.api.bodies import Problem, documented, read_model, read_optional_model
from sayso.api.models import ApprovalOut
from sayso.api.tokens import Tokens
from sayso.api.waiting import Wait, Waiters
from sayso.domain.callers import DEFAULT_SOURCE
from sayso.domain.values import clean
from sayso.domain.views import GateOut
from sayso.runners import external
from sayso.runners.external import Address, Approval, Approvals

_Key = Annotated[str | None, Header()]
_Source = Annotated[str | None, Query(description="Chooses among sources that use the same id.")]


def routes(approvals: Approvals, tokens: Tokens, waiters: Waiters) -> APIRouter:
    router = APIRouter(prefix="/approvals")
    post = partial(router.post, response_model_exclude_unset=True)
    token_scope: Any = Depends(tokens.scope)

    async def address(id: str, source: _Source = None, scope: str | None = token_scope) -> Address:
        return Address(clean(id), _source_within(scope, source))

    addressed: Any = Depends(address)

    @post("", status_code=202, openapi_extra=documented(models.NewApproval))
    async def ask(
        request: Request,
        response: Response,
        scope: str | None = token_scope,
        idempotency_key: _Key = None,
    ) -> ApprovalOut:
        """Posts a card. A repeat gets 200, or 409 if its body differs."""
        new = await read_model(request, models.NewApproval)
        if {".", ".."} & set((new.id or "").split("/")):
            raise Problem(422, ("id", "A URL cannot hold this, so it could not be read back."))
        if new.turn and not new.run:
            raise Problem(422, ("turn", "This goes with `run`."))
        source = _source_within(scope, new.source) or DEFAULT_SOURCE
        terms = new.model_dump(include={"id", "requested_by", "run", "turn", "timeout"})
        asked = external.Request(
            _one_question(new.asked()), source, idempotency_key=idempotency_key, **terms
        )
        approval, is_new = await asyncio.to_thread(approvals.ask, asked)
        response.status_code = 202 if is_new else 200
        return _view(approval)

    @post("/{id:path}/claim", openapi_extra=documented(models.Claim, required=False))
    async def claim(
        request: Request, at: Address = addressed, idempotency_key: _Key = None
    ) -> ApprovalOut:
        """Spends a yes. It gives 200 once, or again for the same Idempotency-Key, and else 409."""
        body = await read_optional_model(request, models.Claim)
        spend = partial(approvals.claim, at, idempotency_key, **body.model_dump())
        return _view(await asyncio.to_thread(spend))

    @post("/{id:path}/compare", openapi_extra=documented(models.Comparison))
    async def compare(request: Request, at: Address = addressed) -> ApprovalOut:
        """Withdraws the approval if the graph no longer asks what its cards showed."""
        body = await read_model(request, models.Comparison)
        asked = body.model_dump(include={"interrupt", "response_schema"})
        approval, changed = await asyncio.to_thread(
            approvals.compare, at, asked, asks_again=body.asks_again
        )
        return _view(approval, changed=changed)

    @post("/{id:path}/outcome", openapi_extra=documented(models.NewOutcome))
    async def report(request: Request, at: Address = addressed) -> ApprovalOut:
        """Shows what happened on the card and in its thread."""
        new = await read_model(request, models.NewOutcome)
        outcome = external.Outcome(new.ok, new.text, new.errors)
        return _view(await asyncio.to_thread(approvals.report, at, outcome))

    @post("/{id:path}/cancel", openapi_extra=documented(models.Withdrawal, required=False))
    async def cancel(request: Request, at: Address = addressed) -> ApprovalOut:
        """Withdraws an approval that is pending."""
        body = await read_optional_model(request, models.Withdrawal)
        return _view(await asyncio.to_thread(approvals.cancel, at, timed_out=body.timed_out))

    @router.get("/{id:path}", response_model_exclude_unset=True)
    async def get(wait: Wait = 0, at: Address = addressed) -> ApprovalOut:
        """Returns the approval. With `wait`, it first waits that long for a verdict."""
        read = partial(approvals.get, at)
        return _view(
            await waiters.read(read, lambda found: found.run, seconds=wait, while_in=["waiting"])
        )

    return router


def _source_within(scope: str | None, named: str | None) -> str | None:
    if scope and named not in (None, scope):
        raise Problem(403, ("source", f"This token is only for approvals of {scope}."))
    return scope or named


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


def _view(approval: Approval, **more: Any) -> ApprovalOut:
    run, verdict = approval.run, approval.verdict
    if approval.resume:
        more["resume"] = approval.resume[0]
    outcome = None if run.outcome is None else models.OutcomeOut(ok=not run.error, text=run.outcome)
    return ApprovalOut(
        id=run.public_id,
        status=approval.status,
        verdict=None if verdict is None else {**verdict, "rule": verdict.rule},
        outcome=outcome,
        at_most_once=any(gate.routing.at_most_once for gate in approval.gates),
        gates=[GateOut.of(gate, run) for gate in approval.gates],
        **more,
    )
