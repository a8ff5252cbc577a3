"""Draws the news of rules that decide gates by themselves: a pause, and each rule's day.

A spot check sends a person one of the gates that a rule would have approved. If that person edits
it or says no, the rule is paused until someone resumes it.
"""

from sayso.domain.bodies import RuleDay, RulePaused
from sayso.domain.message import Message
from sayso.domain.rules import Audience, Policy
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block, Content

_MOST_RULES = 20
"""How many rules get a line of their own in the digest. The rest share one."""


def paused(message: Message, body: RulePaused, policy: Policy, card_link: str | None) -> Content:
    """Draws the notice of a pause, with the button Resume until the rule has been resumed."""
    state = "was paused" if body.resumed else "is paused"
    title = f'The rule "{body.rule}" {state}'
    spot_check = b.link(card_link, "a spot check") if card_link else "a spot check"
    verb = "edited" if body.was_edited else "said no to"
    cause = f"{b.mention(body.by)} {verb} {spot_check} that it would have approved."
    heading = b.rich_text([b.paragraph(b.span(f"⏸️ {title}", "bold"))])
    if body.resumed:
        by = b.mention(body.resumed_by) if body.resumed_by else "an operator"
        words = f"{cause}\n▶️ Resumed by {by}: it approves gates again."
        return Content(b.escape(f"{title}, and is resumed"), [heading, b.section(b.markup(words))])
    approvers = policy.approvers(Audience(body.rule))
    words = f"{cause} Its gates get cards until it is resumed."
    if approvers:
        words += f"\nWho can resume it: {b.mentions(approvers)}"
    button = b.button("Resume", "resume_rule", {"message": message.id})
    blocks = [heading, b.section(b.markup(words)), *b.actions([button])]
    return Content(b.escape(title) + b.mentions_to_notify(approvers), blocks)


def day(rules: list[RuleDay]) -> list[Block]:
    """Returns the digest's block on what rules have decided, or none if they have no news."""
    if not rules:
        return []
    paragraphs = [b.paragraph(b.span("🤖 Decided by rules", "bold"))]
    paragraphs += [b.paragraph(b.span(_line(rule))) for rule in rules[:_MOST_RULES]]
    others = rules[_MOST_RULES:]
    if others:
        approved = sum(rule["approved"] for rule in others)
        rejected = sum(rule["rejected"] for rule in others)
        rest = f"{len(others):,} more: {approved:,} approved, {rejected:,} rejected"
        paragraphs.append(b.paragraph(b.span(rest)))
    return [b.rich_text(paragraphs)]


def _line(rule: RuleDay) -> str:
    counts = []
    if rule["approved"]:
        counts.append(f"{rule['approved']:,} approved")
    if rule["rejected"]:
        counts.append(f"{rule['rejected']:,} rejected")
    line = f"{rule['name']}: {', '.join(counts) or 'none'}."
    if rule["left"]:
        line += f" Left of its limit: {', '.join(rule['left'])}."
    if rule["paused"]:
        line += " It is paused."
    return b.one_line(line, 300)
