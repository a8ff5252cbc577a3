"""Turns the body of a request for an approval into the questions that its cards ask.

A body is either a Sayso payload, such as `{"action": "deploy", "args": {...}}`, or has the value of
a LangGraph interrupt under `interrupt`. Either becomes one `Pause`, which is Sayso's record
of a call of `interrupt()`, so that the code that reads a graph's questions can read these too.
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
"""An approval has only one pause, so every approval's pause can have the same id."""


@dataclass(frozen=True)
class Asked:
    """Holds a request's body, with the questions that it asks under the current rules."""

    body: JsonObject
    questions: list[Question]


def pause_of(body: JsonObject, source: str, policy: Policy) -> Pause:
    """Returns the body as a pause, which also says what form its answer takes.

    A Sayso payload is answered with the verdict itself. For an interrupt, Sayso cannot read the
    caller's code to learn the form, so it uses any `answers` that the rules file has for `source`.
    """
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
        # The error names no field, so only its wording shows that the schema is at fault.
        in_schema = "response_schema" in body and "schema" in str(error)
        raise Invalid("response_schema" if in_schema else field, str(error)) from error
    except (TypeError, AttributeError, LookupError, ValueError, RecursionError) as error:
        raise Invalid(field, "It, or its schema, is malformed.") from error
