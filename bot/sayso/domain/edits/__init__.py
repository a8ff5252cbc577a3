"""Editing an action's arguments, in three steps.

`form.py` describes the fields that a reviewer sees, `submission.py` reads what they typed, and
`live_values.py` applies that to the graph's own values.
"""

from sayso.domain.edits.form import MAX_FIELD_LENGTH, MAX_TAPS, Field, fields, one_tap_options
from sayso.domain.edits.live_values import overlay, same
from sayso.domain.edits.submission import WrongValues, read_form

__all__ = [
    "MAX_FIELD_LENGTH",
    "MAX_TAPS",
    "Field",
    "WrongValues",
    "fields",
    "one_tap_options",
    "overlay",
    "read_form",
    "same",
]
