"""Adapts pauses and answers for an agent in another process: an Agent Server or an HTTP caller.

For a hosted graph, Sayso reads the source to learn which answers the code understands, and the
result is the pause's `reading`. Here there is no source to read, so the rules file's `answers` take
its place. Payloads arrive as JSON, and answers must leave as JSON.
"""

from collections.abc import Sequence
from dataclasses import replace

from sayso import Declined
from sayso.domain import dialects
from sayso.domain.dialects.plain import VERDICT_AS_JSON
from sayso.domain.gate import Gate
from sayso.domain.question import Pause
from sayso.domain.reading import Reading
from sayso.domain.rules import Policy
from sayso.domain.values import Json, to_json

# The reading for a graph with no `answers`. Its code might take a no for a yes, so a no cancels the
# run. `fields` lets one of the payload's options, if it has any, be sent as the whole answer.
_UNREAD = Reading("other", fields={(): "string"})


def unread(pause: Pause, policy: Policy, graph: str, names: Sequence[str] = ()) -> Pause:
    """Returns the pause with the `answers` of the rules file, in place of a reading of its code.

    `names` are the names under which the file may have `answers` for this one gate. The first that
    has any is used, or else the `answers` of the whole graph.
    """
    answers = policy.answers_for(graph, names)
    literal = answers if isinstance(answers, dict) else None
    reading = VERDICT_AS_JSON if answers == "verdict" else policy.reading(_UNREAD, answers)
    return replace(pause, answers=literal, reading=reading)


def resume_value(pause: Pause, gates: Sequence[Gate]) -> Json:
    """Returns the JSON to resume with, once all of the pause's `gates` are decided."""
    value = dialects.resume_value(pause, gates)
    # `Declined`, Sayso's no, is false in Python. As JSON it would be a dict, and read as a yes.
    return False if isinstance(value, Declined) else to_json(value)
