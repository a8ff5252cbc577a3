"""Remembers under which source a client asked for each approval.

A source is the name of the program that asks, and Sayso may need it as well as the id to find an
approval. This lets `Client.report` and `Client.cancel` be called with the id alone.
"""

from collections import OrderedDict

from sayso_client._approval import Address
from sayso_client._results import SaysoError

_MOST_IDS = 10_000
"""Bounds the memory of a long-lived client. The oldest id is forgotten first."""


class Sources:
    """These are the sources under which one client has asked, for its latest ids."""

    def __init__(self) -> None:
        self._by_id: OrderedDict[str, set[str | None]] = OrderedDict()

    def remember(self, address: Address) -> None:
        self._by_id.setdefault(address.id, set()).add(address.source)
        if len(self._by_id) > _MOST_IDS:
            self._by_id.popitem(last=False)

    def address(self, approval_id: str, source: str | None) -> Address:
        """Returns the id with `source`, or else with the remembered source, or else with none.

        It raises if no source is given, and the id was used under several.
        """
        if source is not None:
            return Address(approval_id, source)
        known = list(self._by_id.get(approval_id, [None]))
        if len(known) > 1:
            raise SaysoError(f"source: several have an approval {approval_id!r}. Say which.")
        return Address(approval_id, known[0])
