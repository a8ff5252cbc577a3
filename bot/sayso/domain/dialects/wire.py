"""Pauses that arrive as JSON, from code that Sayso cannot read, and answers that leave as JSON.

This is no dialect of its own. It adapts the others for an agent that runs in another process.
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

# The code is unknown, so it never gets a no. A yes is one of the payload's options, if it has any.
_UNREAD = Reading("other", fields={(): "string"})


def unread(pause: Pause, policy: Policy, graph: str, names: Sequence[str] = ()) -> Pause:
    """Returns the pause with the `answers` of the rules file, in place of a reading of its code."""
    answers = policy.answers_for(graph, names)
    literal = answers if isinstance(answers, dict) else None
    reading = VERDICT_AS_JSON if answers == "verdict" else policy.reading(_UNREAD, answers)
    return replace(pause, answers=literal, reading=reading)


def resume_value(pause: Pause, gates: Sequence[Gate]) -> Json:
    value = dialects.resume_value(pause, gates)
    # As JSON, Declined would be a dict with keys, which is true.
    return False if isinstance(value, Declined) else to_json(value)
