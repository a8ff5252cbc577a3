"""Turns a message into its row, and back.

A message is anything that Sayso sends, to Slack or as a webhook. Its body is one of the dataclasses
in `domain/bodies.py`. The `kind` column says which, and the `body` column holds its fields as JSON.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, get_args

from sayso.domain.bodies import Body, Event
from sayso.domain.message import Message
from sayso.domain.values import JsonObject

_BODIES = {body.kind: body for body in get_args(Body)}
_NOT_FIELDS = ("kind", "destination", "sender")
"""These columns are not fields of a Message."""
_ONLY_IF_SET = ("one_of_several", "closed", "graph_line", "replaces")
"""These keys of `body` are left out when they are false or empty.

During an upgrade, a replica of an older release tests whether they are there, and not their values.
"""


def message_row(message: Message) -> dict[str, object]:
    row = dict(vars(message))
    del row["replaces"]
    row["kind"] = message.body.kind
    row["body"] = body_json(message)
    row["destination"] = "webhook" if isinstance(message.body, Event) else "slack"
    return row


def body_json(message: Message) -> JsonObject:
    """Returns the `body` column. It also holds `Message.replaces`, which has no column."""
    stored = vars(message.body) | {"replaces": message.replaces}
    return {key: value for key, value in stored.items() if value or key not in _ONLY_IF_SET}


def to_message(row: Mapping[str, Any]) -> Message:
    """Builds a message from its row, ignoring any key of `body` that its dataclass lacks."""
    columns = {name: value for name, value in row.items() if name not in _NOT_FIELDS}
    stored = row["body"]
    body_type = _BODIES[row["kind"]]
    known = {field.name: stored[field.name] for field in fields(body_type) if field.name in stored}
    columns["body"] = body_type(**known)
    return Message(**columns, replaces=stored.get("replaces"))
