"""Removes the earlier messages that an email quotes, leaving the customer's own words.

email-reply-parser is not used: it drops a whole message that begins "From: ...", as contact forms
do, and its time grows with the square of a long one.
"""

import re

_ATTRIBUTION = (
    r"(?:On|Am|Le|El|Op|Il) (?=.{0,80}[\d@]).{0,200}\n?.{0,200}"
    r"\b(?:wrote|schrieb|a écrit|escribió|schreef|ha scritto)\b.{0,100}:[ \t]*$"
)
# A customer may answer below or between lines that are marked as quoted.
_MARKED = re.compile(rf"^(?:{_ATTRIBUTION}\s{{1,9}})?[ \t]*>.*$", re.MULTILINE)
# Where they are not marked, all that follows the heading is someone else's.
_HEADING = re.compile(
    rf"""^[ \t]*(?:
        (?-x:{_ATTRIBUTION})
      | (?i:-{{2,40}}\ ?(?:original|forwarded)\ message | begin\ forwarded\ message:)
      | \#\#-.{{0,80}}-\#\#
    ) | (?<=\n)\*?(?:From|Von|De):.+\n\*?(?:Sent|Date|To|Gesendet|Envoyé|Enviado)\ ?:""",
    re.MULTILINE | re.VERBOSE,
)
_REPLY = re.compile(r"(?i)\s*((re|aw|fwd?) ?:|auto\w*[ -]?(reply|response)|out of (the )?office)")


def own_words(body: str) -> str:
    """Returns a message whole if all of it seems quoted, as when a customer forwards a request."""
    text = "\n".join(body.strip().splitlines())
    unmarked = _MARKED.sub("", text)
    before_heading = _HEADING.split(unmarked, maxsplit=1)[0]
    return before_heading.strip() or text


def own_subject(subject: str) -> str:
    """Drops the subject of a reply or a forward, which was written by someone else."""
    return "" if _REPLY.match(subject) else subject
