"""Draws what Sayso says in a Slack thread where someone is talking to the agent.

Each message from the person starts a turn. Sayso replies with a notice, which says whether it took
the message, then with a line for each approval that it asks for, and last with the agent's answer.
"""

from collections.abc import Sequence
from dataclasses import replace

from sayso.domain.bodies import Answer, ChatNotice
from sayso.domain.gate import Gate
from sayso.domain.message import Message
from sayso.domain.rules import EVERYONE, Policy, is_direct
from sayso.domain.run import Run
from sayso.service.chat import MESSAGES_A_MINUTE
from sayso.slack.render import blocks as b
from sayso.slack.render import markdown, notices
from sayso.slack.render.blocks import Content
from sayso.slack.render.text import visible

_ANSWER_LENGTH = 6000
"""The most characters of an answer that are posted. The rest is behind Show all."""
_AT_WORK = "I am still working on the last message, so I did not take this one. Send it again"
# The reply to a person's message, by what became of it. Some keys are the status of a run that
# could not take the message.
_NOTICES = {
    "started": "⏳ Working on it…",
    "queued": f"{_AT_WORK} once I have answered.",
    "running": f"{_AT_WORK} once I have answered.",
    "waiting": "I am waiting for a decision on a card, and a message never counts as one. "
    "I did not take this: send it again once I have answered.",
    "failed": "This run has failed, so I did not take that. "
    "Its approvers can retry it, or you can start a new thread.",
    "cancelled": "This conversation has ended, so I did not take that. Start a new thread.",
    "under_card": "A message never counts as a verdict, so use the card's buttons. "
    "To ask me for something else, start a new thread.",
    "empty": "Tell me in words what you need. I cannot read files.",
    "not_member": "Only full members of this workspace can ask me for things.",
    "shared_channel": "This channel is shared with another organisation, so I did not take that. "
    "Ask me in a direct message, or in a channel of our own.",
    "too_fast": f"That is more than {MESSAGES_A_MINUTE} messages in a minute, so I did not take "
    "this one, and will not take others until you slow down.",
}


def notice(body: ChatNotice) -> Content:
    """Draws the reply that a message was taken or why not, naming any files that were not read."""
    words = _NOTICES[body.notice]
    blocks = [b.section(b.markup(words))]
    if not body.unread:
        return Content(words, blocks)
    unread = f"I did not read: {', '.join(body.unread)}. Paste in any text that I need."
    return Content(f"{words} {b.escape(unread)}", [*blocks, b.section(b.plain(unread))])


def with_show_all(content: Content, message: Message) -> Content:
    """Adds Show all to a notice whose error was left out because it comes from a private chat."""
    *blocks, last = content.blocks
    button = b.show_all(message=message.id)
    if last["type"] == "actions":
        return replace(content, blocks=[*blocks, *b.actions([*last["elements"], button])])
    return replace(content, blocks=[*content.blocks, *b.actions([button])])


def asking(gate: Gate, policy: Policy, card_link: str | None) -> Content:
    """Tells the person in the chat who is being asked for approval, and where.

    It leaves out the action's arguments, since the card may be in a private channel.
    """
    named = [approver for approver in policy.approvers(gate.audience) if approver != EVERYONE]
    who = b.mentions(named, most=6) if named else "the people"
    link = f" {b.link(card_link, 'Open the card')}" if card_link else ""
    words = f"✋ This needs approval, so I have asked {who} in {b.place(gate.channel)}.{link}"
    # In a context block, so that the approvers are not notified twice.
    return Content("This needs approval, which I have asked for.", [b.context(b.markup(words))])


def answer(
    message: Message,
    body: Answer,
    run: Run,
    gate: Gate | None,
    card_link: str | None,
    others: Sequence[Gate],
) -> Content:
    """Returns the reply that ends a turn. It first says who said no, if anyone did.

    `gate` is the approval that the reply is about, if the turn had one. `others` are the turn's
    other approvals, which the summary of `gate` must be told apart from.
    """
    agent_text = notices.quoted_text(message, run, gate)
    blocks = []
    if gate and gate.declined:
        if gate.channel == message.channel or is_direct(message.channel):
            blocks += notices.recap(run, gate, card_link, others, names_asker=False)
        else:  # the question and the note may be from a private channel
            blocks += [notices.verdict(run, gate, card_link)]
    heading = notices.how_it_ended(body, run, gate)
    if body.status != "done" or body.error:
        blocks += [b.section(b.markup(heading))]
    shown = b.clip(agent_text, _ANSWER_LENGTH)
    if agent_text.strip():
        blocks += markdown.blocks(shown)
        if shown != visible(agent_text):
            blocks += b.actions([b.show_all(message=message.id)])
    # If Slack refuses the formatted blocks, these are posted in their place.
    plain_blocks = [b.section(b.plain(piece)) for piece in b.pieces(shown)]
    notification = b.escape(agent_text, 700) or heading.replace("*", "")
    return Content(notification, blocks or [b.section(b.markup(heading))], plain_blocks)
