"""Turns the body of a request for an approval into the questions that its cards ask.

A body is either a Sayso payload, such as `{"action": "deploy", "args": {...}}`, or has the value of
a LangGraph interrupt under `interrupt`. Either becomes one pause, as if a graph had asked it.
"""

from dataclasses import dataclass

from sayso.domain import dialects
from sayso.domain.dialects import wire
from sayso.domain.question import Pause, Question
from sayso.domain.reading import Reading
from sayso.domain.rules import Policy
from sayso.domain.values import JsonObject
from sayso.errors import Invalid, SaysoError

PAUSE_ID = "approval"


@dataclass(frozen=True)
class Asked:
    """Holds a request's body, with the questions that it asks under the current rules."""

    body: JsonObject
    questions: list[Question]


def pause_of(body: JsonObject, source: str, policy: Policy) -> Pause:
    if "interrupt" not in body:
        return Pause(PAUSE_ID, body, reading=Reading("verdict"))
    pause = Pause(PAUSE_ID, body["interrupt"], body.get("response_schema"))
    return wire.unread(pause, policy, source)


def checked_questions(body: JsonObject, source: str, policy: Policy) -> list[Question]:
    """Returns the body's questions, or raises Invalid with the name of the field at fault."""
    field = "interrupt" if "interrupt" in body else "action"
    try:
        return dialects.questions(pause_of(body, source, policy))
    except SaysoError as error:
        in_schema = "response_schema" in body and "schema" in str(error)
        raise Invalid("response_schema" if in_schema else field, str(error)) from error
    except (TypeError, AttributeError, LookupError, ValueError, RecursionError) as error:
        raise Invalid(field, "It, or its schema, is malformed.") from error
