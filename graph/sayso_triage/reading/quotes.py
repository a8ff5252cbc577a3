"""Removes the earlier messages that an email quotes, so that they are not read as a new request.

The library email-reply-parser is not used. It drops a whole message that begins "From: ...", as
those from contact forms do, and its running time grows with the square of a message's length.
"""

import re

# The line that introduces a quotation, in six languages: "On 3 May, Maya wrote:".
_ATTRIBUTION = (
    r"(?:On|Am|Le|El|Op|Il) (?=.{0,80}[\d@]).{0,200}\n?.{0,200}"
    r"\b(?:wrote|schrieb|a écrit|escribió|schreef|ha scritto)\b.{0,100}:[ \t]*$"
)
# Lines that are marked as quoted with ">". Only these go, since a customer may answer below or
# between them.
_MARKED = re.compile(rf"^(?:{_ATTRIBUTION}\s{{1,9}})?[ \t]*>.*$", re.MULTILINE)
# A heading such as "--- Original message ---" or "From: ... Sent: ...". The quoted lines after it
# are not marked, so all that follows is taken as someone else's.
_HEADING = re.compile(
    rf"""^[ \t]*(?:
        (?-x:{_ATTRIBUTION})
      | (?i:-{{2,40}}\ ?(?:original|forwarded)\ message | begin\ forwarded\ message:)
      | \#\#-.{{0,80}}-\#\#
    ) | (?<=\n)\*?(?:From|Von|De):.+\n\*?(?:Sent|Date|To|Gesendet|Envoyé|Enviado)\ ?:""",
    re.MULTILINE | re.VERBOSE,
)
# The start of a subject such as "Re: ...", "Fwd: ..." or "Out of office".
_REPLY = re.compile(r"(?i)\s*((re|aw|fwd?) ?:|auto\w*[ -]?(reply|response)|out of (the )?office)")


def own_words(body: str) -> str:
    """Returns the message without what it quotes.

    If all of it seems quoted, as when a customer forwards a request, it is returned whole.
    """
    text = "\n".join(body.strip().splitlines())
    unmarked = _MARKED.sub("", text)
    before_heading = _HEADING.split(unmarked, maxsplit=1)[0]
    return before_heading.strip() or text


def own_subject(subject: str) -> str:
    """Drops the subject of a reply or a forward, which was written by someone else."""
    return "" if _REPLY.match(subject) else subject
