"""Defines the JSON bodies of the requests and responses of the HTTP API, `/v1`.

Programs are written against these, so add fields and never remove one. A model's docstring is
published in the OpenAPI schema, so notes for this file's reader are comments.
"""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from sayso.domain.gate import GateStatus
from sayso.domain.identifiers import SourceName, ThreadId, UserId
from sayso.domain.question import Decision
from sayso.domain.values import Json, JsonObject
from sayso.domain.views import GateOut

# These keys of LangGraph's config say which run and which checkpoint to go on from.
_RESERVED_KEYS = ("thread_id", "run_id", "checkpoint_id", "checkpoint_ns", "checkpoint_map")
_TEN_YEARS_IN_SECONDS = 10 * 365 * 86400

# A name that a caller chooses. It has the limits of a thread id, and may be sent as a number.
_Name = Annotated[ThreadId | None, Field(coerce_numbers_to_str=True)]


# The part of LangGraph's config that a caller may set.
class RunConfig(BaseModel):
    model_config = ConfigDict(extra="forbid")

    configurable: JsonObject = {}
    tags: list[str] = []
    metadata: JsonObject = {}
    run_name: str | None = None

    @field_validator("configurable", "metadata")
    @classmethod
    def _leaves_the_thread_to_sayso(cls, values: JsonObject) -> JsonObject:
        """Refuses the keys that could move a run to another checkpoint, or drop its input."""
        for key in values:
            if key in _RESERVED_KEYS or key.startswith(("__", "sayso_")):
                raise ValueError(f"the key {key!r} is set by Sayso or by LangGraph")
        return values


# The body of POST /v1/runs.
class NewRun(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    graph: str
    input: Json
    thread_id: ThreadId | None = None
    context: JsonObject | None = None
    config: RunConfig | None = None
    requested_by: UserId | None = None

    @field_validator("input")
    @classmethod
    def _is_not_null(cls, value: Json) -> Json:
        if value is None:
            raise ValueError("a graph cannot start from null; send {} for no input")
        return value


# The response of GET /v1/gates.
class GatePage(BaseModel):
    gates: list[GateOut]
    next: str | None
    """The `cursor` of the next page."""


# The response of GET /v1/runs/{thread_id}/state.
class StateOut(BaseModel):
    values: Json


# What an approval would let its caller do.
class Action(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    args: JsonObject = {}
    args_schema: Annotated[JsonObject | None, Field(alias="schema")] = None


# The body of POST /v1/approvals, with which a program asks for a verdict.
class NewApproval(BaseModel):
    """A request has either the keys of a Sayso payload, or `interrupt`."""

    model_config = ConfigDict(extra="forbid")

    # These are the keys of a Sayso payload, which say what the card shows.
    question: str | None = None
    rationale: str | None = None
    reason: str | None = None
    summary: str | None = None
    description: str | None = None
    context: JsonObject | None = None
    links: dict[str, str] | None = None
    alternatives: list[str] | None = None
    action: Action | None = None
    decisions: list[Decision] | None = None

    # In their place, a caller can send the value that its own graph passed to `interrupt()`, with a
    # JSON Schema for the answer.
    interrupt: Json = None
    response_schema: JsonObject | None = None

    id: _Name = None
    run: _Name = None
    """The caller's name for the piece of work that this is a part of."""
    turn: _Name = None
    """The caller's name for one request within that work."""
    timeout: Annotated[float | None, Field(gt=0, le=_TEN_YEARS_IN_SECONDS, strict=True)] = None
    """The seconds after which it is withdrawn, if nobody has answered."""
    source: SourceName | None = None
    """The name of the program that asks."""
    requested_by: UserId | None = None

    @field_validator("action", mode="before")
    @classmethod
    def _may_be_a_name(cls, action: Json) -> Json:
        return {"name": action} if isinstance(action, str) else action

    def asked(self) -> JsonObject:
        """Returns what is asked, without who asks it. A null inside a value is kept."""
        about_the_caller = {"id", "source", "requested_by", "run", "turn", "timeout"}
        sent = self.model_dump(exclude=about_the_caller, by_alias=True, exclude_unset=True)
        return {key: value for key, value in sent.items() if value is not None}


# The body of POST /v1/approvals/{id}/claim. A caller claims a yes just before it acts. Only one
# claim succeeds, so one yes cannot lead to two actions.
class Claim(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    will_report: bool = True
    """Whether the caller will report an outcome. If not, the approval ends with the claim."""
    max_age: Annotated[float | None, Field(ge=0, le=_TEN_YEARS_IN_SECONDS)] = None
    """A yes that was given more than this many seconds ago lapses, and is not handed out."""


# The body of POST /v1/approvals/{id}/compare, which checks that a graph still asks the question
# that its card showed.
class Comparison(BaseModel):
    """A comparison holds what a graph asks when it is replayed, just before its resume."""

    model_config = ConfigDict(extra="forbid")

    interrupt: Json
    response_schema: JsonObject | None = None
    asks_again: bool = True
    """Whether the caller will post a new approval if this one has changed."""


# The body of POST /v1/approvals/{id}/cancel.
class Withdrawal(BaseModel):
    timed_out: bool = False
    """Whether the card is to say that nobody answered in time."""


# The body of POST /v1/approvals/{id}/outcome, which says how the action ended.
class NewOutcome(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    ok: bool
    text: str = ""
    errors: dict[str, str] = {}
    """In a batch, the error of each gate whose call failed, by id. The other calls have run."""


class OutcomeOut(BaseModel):
    ok: bool
    text: str


# The response of every route under /v1/approvals.
class ApprovalOut(BaseModel):
    id: str
    status: GateStatus
    verdict: JsonObject | None
    resume: Json = None
    """What to resume the `interrupt` with. It is absent when nothing may be sent."""
    outcome: OutcomeOut | None
    at_most_once: bool
    """Whether its rule forbids a second attempt at the action, so that it must be claimed."""
    changed: list[str] = []
    """What a comparison has found to differ."""
    gates: list[GateOut]
    """A batch of tool calls has several."""
