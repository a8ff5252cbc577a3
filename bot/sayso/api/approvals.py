"""Serves `/v1/approvals`, through which agents that Sayso does not host ask for a verdict.

The program that asks is the approval's source. A token's scope is the one source that the token may
act for, or None for SAYSO_API_TOKEN, which may act for any. The work is done by `Approvals`, in
`runners/external.py`. The routes' docstrings are published in the OpenAPI schema.
"""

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
from sayso.domain.values import Json, JsonObject, clean
from sayso.domain.views import GateOut
from sayso.runners import external
from sayso.runners.external import Address, Approval, Approvals

_Key = Annotated[str | None, Header()]
_Source = Annotated[str | None, Query(description="Chooses among sources that use the same id.")]


def routes(approvals: Approvals, tokens: Tokens, waiters: Waiters) -> APIRouter:
    router = APIRouter(prefix="/approvals")
    post = partial(router.post, response_model_exclude_unset=True)
    token_scope: Any = Depends(tokens.scope)

    async def read_address(
        id: str, source: _Source = None, scope: str | None = token_scope
    ) -> Address:
        """Returns which approval the URL means: its id, and the source to look in, if any."""
        return Address(clean(id), _source_within(scope, source))

    from_url: Any = Depends(read_address)

    @post("", status_code=202, openapi_extra=documented(models.NewApproval))
    async def ask(
        request: Request,
        response: Response,
        scope: str | None = token_scope,
        idempotency_key: _Key = None,
    ) -> ApprovalOut:
        """Posts a card. A repeat gets 200, or 409 if its body differs."""
        body = await read_model(request, models.NewApproval)
        asked = _as_request(body, scope, idempotency_key)
        approval, is_new = await asyncio.to_thread(approvals.ask, asked)
        response.status_code = 202 if is_new else 200
        return _view(approval)

    @post("/{id:path}/claim", openapi_extra=documented(models.Claim, required=False))
    async def claim(
        request: Request, address: Address = from_url, idempotency_key: _Key = None
    ) -> ApprovalOut:
        """Spends a yes. It gives 200 once, or again for the same Idempotency-Key, and else 409."""
        body = await read_optional_model(request, models.Claim)
        approval = await asyncio.to_thread(
            approvals.claim,
            address,
            idempotency_key,
            will_report=body.will_report,
            max_age=body.max_age,
        )
        return _view(approval)

    @post("/{id:path}/compare", openapi_extra=documented(models.Comparison))
    async def compare(request: Request, address: Address = from_url) -> ApprovalOut:
        """Withdraws the approval if the graph no longer asks what its cards showed."""
        body = await read_model(request, models.Comparison)
        asked = body.model_dump(include={"interrupt", "response_schema"})
        approval, changed = await asyncio.to_thread(
            approvals.compare, address, asked, asks_again=body.asks_again
        )
        return _view(approval, changed=changed)

    @post("/{id:path}/outcome", openapi_extra=documented(models.NewOutcome))
    async def report(request: Request, address: Address = from_url) -> ApprovalOut:
        """Shows what happened on the card and in its thread."""
        body = await read_model(request, models.NewOutcome)
        outcome = external.Outcome(body.ok, body.text, body.errors)
        approval = await asyncio.to_thread(approvals.report, address, outcome)
        return _view(approval)

    @post("/{id:path}/cancel", openapi_extra=documented(models.Withdrawal, required=False))
    async def cancel(request: Request, address: Address = from_url) -> ApprovalOut:
        """Withdraws an approval that is pending."""
        body = await read_optional_model(request, models.Withdrawal)
        approval = await asyncio.to_thread(approvals.cancel, address, timed_out=body.timed_out)
        return _view(approval)

    @router.get("/{id:path}", response_model_exclude_unset=True)
    async def get(wait: Wait = 0, address: Address = from_url) -> ApprovalOut:
        """Returns the approval. With `wait`, it first waits that long for a verdict."""
        approval = await waiters.read(
            partial(approvals.get, address),
            run_of=lambda approval: approval.run,
            seconds=wait,
            while_in=["waiting"],
        )
        return _view(approval)

    return router


def _as_request(
    body: models.NewApproval, scope: str | None, idempotency_key: str | None
) -> external.Request:
    """Checks what pydantic's validation of the body cannot, and returns the request."""
    # HTTP clients collapse "." and ".." in a path, so no URL could name an id such as "a/../b".
    id_segments = (body.id or "").split("/")
    if "." in id_segments or ".." in id_segments:
        raise Problem(422, ("id", "A URL cannot hold this, so it could not be read back."))
    if body.turn and not body.run:
        raise Problem(422, ("turn", "This goes with `run`."))
    source = _source_within(scope, body.source) or DEFAULT_SOURCE
    asked = body.asked()
    _require_one_question(asked)
    return external.Request(
        asked,
        source,
        id=body.id,
        idempotency_key=idempotency_key,
        requested_by=body.requested_by,
        run=body.run,
        turn=body.turn,
        timeout=body.timeout,
    )


def _source_within(scope: str | None, named: str | None) -> str | None:
    """Returns the source of a request. A source's own token may name no other source."""
    if scope and named not in (None, scope):
        raise Problem(403, ("source", f"This token is only for approvals of {scope}."))
    return scope or named


def _require_one_question(asked: JsonObject) -> None:
    """Requires the body to ask in exactly one of two ways.

    Either `interrupt` holds the value that a LangGraph graph passed to `interrupt()`, or the body
    has the keys of Sayso's own payload, with at least a `question` or an `action`.
    """
    if "interrupt" in asked:
        payload_keys = asked.keys() - {"interrupt", "response_schema"}
        if payload_keys:
            cause = "Send either `interrupt` or a payload's keys, not both."
            raise Problem(422, (min(payload_keys), cause))
    elif "response_schema" in asked:
        raise Problem(422, ("response_schema", "This goes with `interrupt`."))
    elif not asked.get("question", "").strip() and _is_empty(asked.get("action")):
        raise Problem(422, ("question", "Send a `question`, an `action` or an `interrupt`."))


def _is_empty(action: Json) -> bool:
    if isinstance(action, dict):
        return not any(action.values())
    return not action


def _view(approval: Approval, **optional_fields: Json) -> ApprovalOut:
    """Returns the response. An optional field that is not set is left out of its JSON."""
    run = approval.run
    # `resume` is a tuple of one value or of none, since null is itself a value to resume with.
    if approval.resume:
        optional_fields["resume"] = approval.resume[0]
    verdict = None
    if approval.verdict is not None:
        # As a mapping, a verdict lacks `rule` unless a rule decided. The API always has the key.
        verdict = {**approval.verdict, "rule": approval.verdict.rule}
    outcome = None
    if run.outcome is not None:
        outcome = models.OutcomeOut(ok=not run.error, text=run.outcome)
    return ApprovalOut(
        id=run.public_id,
        status=approval.status,
        verdict=verdict,
        outcome=outcome,
        at_most_once=any(gate.routing.at_most_once for gate in approval.gates),
        gates=[GateOut.of(gate, run) for gate in approval.gates],
        **optional_fields,
    )
