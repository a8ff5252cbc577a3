"""Chooses the serializer that a graph's checkpoints are written with.

Sayso replaces a graph's checkpointer with its own, but keeps that checkpointer's serializer, which
may encrypt. Answers are stored through it too, so it must bring `Declined` back as `Declined`. A
plain dict would be true, and the no would read as a yes.
"""

from contextlib import suppress
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from sayso import Declined

# Under LANGGRAPH_STRICT_MSGPACK, a no whose class is not listed would come back as a truthy dict.
_OURS = [("sayso", "Declined"), ("sayso", "Verdict")]
DEFAULT = JsonPlusSerializer().with_msgpack_allowlist(_OURS)


def serializer_of(checkpointer: Any) -> SerializerProtocol:
    """Returns the serializer of the checkpointer that a graph was compiled with, or the default."""
    if not isinstance(checkpointer, BaseCheckpointSaver):
        return DEFAULT
    own = checkpointer.serde
    inner = own.serde if isinstance(own, EncryptedSerializer) else own
    if isinstance(inner, JsonPlusSerializer):
        return checkpointer.with_allowlist(_OURS).serde
    return _AlsoReadsDefault(own)


def may_be_confidential(serializer: SerializerProtocol) -> bool:
    """Returns True for any serializer but LangGraph's plain one, since it may encrypt."""
    return type(serializer) is not JsonPlusSerializer


def keeps_a_no(serializer: SerializerProtocol) -> bool:
    """Returns whether a no is still `Declined` once it has been stored and loaded."""
    with suppress(Exception):
        return isinstance(serializer.loads_typed(serializer.dumps_typed(Declined())), Declined)
    return False


class _AlsoReadsDefault(SerializerProtocol):
    """Also reads the checkpoints that were written before the graph had its own serializer."""

    def __init__(self, own: SerializerProtocol) -> None:
        self._own = own

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        return self._own.dumps_typed(obj)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        try:
            return self._own.loads_typed(data)
        except Exception:
            format_name, _ = data
            if format_name not in ("msgpack", "null", "bytes", "bytearray"):
                raise
            return DEFAULT.loads_typed(data)
