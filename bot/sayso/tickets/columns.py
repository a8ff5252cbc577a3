"""Recognises a ticket's fields under the names that help desks give them in their exports.

For example, a column headed "Description" or "Message" is the ticket's `body`. So an export can be
submitted without renaming its columns.
"""

import re
from collections.abc import Sequence
from unicodedata import normalize

# Each value lists a field's possible headings, separated by spaces, as `simplified` writes them.
# Where a file has several of them, the one that is earliest in this list is used.
_NAMES = {
    "id": "ticketid id ticketnumber ticketno conversationid caseid casenumber ticket issuekey key",
    "body": "body description descriptiontext ticketdescription message text content comment "
    "descriptionhtml htmlbody",
    "subject": "subject ticketsubject title summary",
    "customer_email": "customeremail requesteremail contactemail email emailaddress fromemail "
    "reporteremail reporteremailaddress requester reporter from",
    "order_id": "orderid ordernumber orderno order",
    "requested_by": "requestedby",
    "status": "status ticketstatus statusname state",
}


def simplified(name: str) -> str:
    """Returns a name without case, spaces or punctuation: "Ticket ID" becomes "ticketid"."""
    folded = normalize("NFKC", name[:200]).casefold()
    return re.sub(r"[\W_]", "", folded)


def find_columns(header: Sequence[str]) -> dict[str, int]:
    """Returns the position of each ticket field that the header has.

    `["Ticket ID", "Priority", "Description"]` gives `{"id": 0, "body": 2}`.
    """
    headings = [simplified(heading) for heading in header]
    columns = {}
    for field, names in _NAMES.items():
        for name in names.split():
            if name in headings:
                columns[field] = headings.index(name)
                break
    return columns


def is_body(name: str) -> bool:
    """Returns whether this is one of the headings for a ticket's text."""
    return simplified(name) in _NAMES["body"].split()
