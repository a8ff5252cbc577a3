"""Chooses the serializer that a graph's checkpoints are written with.

Sayso replaces a graph's checkpointer with its own, but keeps that checkpointer's serializer, which
may encrypt. LangGraph stores the answer to an interrupt through the serializer too. Sayso's no is a
`Declined`, a dict that is false in an `if`. If it were loaded back as an ordinary dict it would be
true, and the graph would take the no for a yes.
"""

from contextlib import suppress
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from sayso import Declined

# Under LANGGRAPH_STRICT_MSGPACK, LangGraph restores only the classes on an allowlist. These are the
# module and the name of each class that Sayso answers with.
_OURS = [("sayso", "Declined"), ("sayso", "Verdict")]
DEFAULT = JsonPlusSerializer().with_msgpack_allowlist(_OURS)


def serializer_of(checkpointer: Any) -> SerializerProtocol:
    """Returns the serializer of the checkpointer that a graph was compiled with, or the default.

    LangGraph's own serializer, encrypted or not, gets Sayso's classes added to its allowlist. Any
    other is wrapped, so that it can also read what the default serializer wrote.
    """
    if not isinstance(checkpointer, BaseCheckpointSaver):
        return DEFAULT
    own = checkpointer.serde
    inner = own.serde if isinstance(own, EncryptedSerializer) else own
    if isinstance(inner, JsonPlusSerializer):
        return checkpointer.with_allowlist(_OURS).serde
    return _AlsoReadsDefault(own)


def may_be_confidential(serializer: SerializerProtocol) -> bool:
    """Returns True for any serializer but LangGraph's standard one, since it may encrypt."""
    return type(serializer) is not JsonPlusSerializer


def keeps_a_no(serializer: SerializerProtocol) -> bool:
    """Returns whether a no is still `Declined` once it has been stored and loaded."""
    with suppress(Exception):
        return isinstance(serializer.loads_typed(serializer.dumps_typed(Declined())), Declined)
    return False


class _AlsoReadsDefault(SerializerProtocol):
    """Wraps a graph's own serializer, to read checkpoints from before the graph had one as well."""

    def __init__(self, own: SerializerProtocol) -> None:
        self._own = own

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return self._own.dumps_typed(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        try:
            return self._own.loads_typed(data)
        except Exception:
            format_name, _ = data
            # These are the formats that the default serializer writes.
            if format_name not in ("msgpack", "null", "bytes", "bytearray"):
                raise
            return DEFAULT.loads_typed(data)
