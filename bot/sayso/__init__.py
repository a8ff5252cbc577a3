"""Defines `ask`, which a LangGraph node calls to get a person's verdict before it acts.

`ask`, `Verdict` and `Declined` are the package's public names. Every other module is private.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

__all__ = ["Declined", "Verdict", "ask"]


@dataclass(frozen=True)
class Verdict(Mapping[str, Any]):
    """A verdict is a gate's answer: true for a yes, false for a no, and readable as a mapping."""

    approved: bool = False
    decision: Literal["approve", "edit", "reject", "respond"] = "reject"
    approver: str | None = None
    """The Slack id of whoever decided it, or None if a rule did, or the gate expired."""
    approvers: list[str] = field(default_factory=list)
    """Everyone who approved these `args`."""
    note: str | None = None
    reason: str | None = None
    """The same text as `note`."""
    args: dict[str, Any] = field(default_factory=dict)
    """The action's arguments as approved. Act on these: a reviewer may have edited them."""
    gate_id: str = ""
    """The gate's id stays the same when its node runs again, so use it as an idempotency key."""
    rule: str | None = None
    """The name of the rule that decided it. The mapping has this key only if a rule did."""

    def __bool__(self) -> bool:
        return self.approved

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __iter__(self) -> Iterator[str]:
        names = [spec.name for spec in fields(self)]
        if self.rule is None:
            names.remove("rule")
        return iter(names)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def _asdict(self) -> dict[str, Any]:
        # LangGraph calls this to store a verdict in a checkpoint. `rule` is left out when it is
        # None, because during an upgrade an older replica would fail on that key.
        return dict(self)


# Checkpoints store this class by module and name, so it can never move. It is not a dict because a
# dict with keys is truthy, and a falsy dict subclass comes back from a checkpoint as a plain one.
@dataclass(frozen=True)
class Declined(Verdict):
    """A declined verdict is a no: a rejection, a response in place of the action, or an expiry."""

    def __bool__(self) -> bool:
        return False


def ask(
    question: str,
    *,
    rationale: str | None = None,
    context: Mapping[str, Any] | None = None,
    links: Mapping[str, str] | None = None,
    alternatives: Sequence[str] | None = None,
    action: Mapping[str, Any] | None = None,
    decisions: Sequence[Literal["approve", "edit", "reject", "respond"]] | None = None,
) -> Verdict:
    """Pause the graph until a person answers.

    `action` is `{"name": ..., "args": {...}, "schema": {...}}`, where the optional JSON Schema
    checks edits. The node runs again from its top when the answer arrives, so do nothing before
    this call that must happen only once.
    """
    # LangGraph is imported here, or `sayso --help` would take a second longer.
    from langgraph.types import interrupt

    payload = {
        "question": question,
        "rationale": rationale,
        "context": dict(context or {}),
        "links": dict(links or {}),
        "alternatives": list(alternatives or []),
        "action": dict(action or {}),
        "decisions": list(decisions or []),
    }
    answer = interrupt({key: value for key, value in payload.items() if value})
    return _as_verdict(answer, action or {})


def _as_verdict(answer: object, action: Mapping[str, Any]) -> Verdict:
    """Converts the value that the graph was resumed with. Only `approved: True` is a yes."""
    if isinstance(answer, bool):  # a graph's own tests resume it with Command(resume=True)
        answer = {"approved": answer}
    if not isinstance(answer, Mapping):
        raise TypeError(f"ask() was resumed with {answer!r}; it takes a verdict, True or False")
    values = {spec.name: answer[spec.name] for spec in fields(Verdict) if spec.name in answer}
    if values.get("approved") is not True:
        values["approved"] = False
        return Declined(**values)
    values.setdefault("decision", "approve")
    values.setdefault("args", dict(action.get("args", {})))
    return Verdict(**values)
