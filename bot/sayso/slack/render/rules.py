"""What Slack is told of rules that decide: that one is paused, and what each did in a day."""

from sayso.domain.bodies import RuleDay, RulePaused
from sayso.domain.message import Message
from sayso.domain.rules import Audience, Policy
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block, Content

_MOST_RULES = 20


def paused(message: Message, body: RulePaused, policy: Policy, card_link: str | None) -> Content:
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
