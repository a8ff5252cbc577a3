"""The view that shows a run's open gates in full, and decides them together."""

import json
from collections.abc import Mapping, Sequence

from sayso.domain.gate import Gate
from sayso.domain.rules import Policy
from sayso.domain.transitions import Click, offered
from sayso.slack.render import blocks as b
from sayso.slack.render import details, pages
from sayso.slack.render.blocks import Block
from sayso.slack.render.rows import Row
from sayso.slack.render.text import visible

NOTE = "note"
_MOST_BLOCKS, _MOST_BYTES = 95, 200_000
_CHOICES = {"approve": "Approve", "reject": "Reject", "later": "Decide later"}


def view(thread_id: str, gates: Sequence[Gate], policy: Policy, not_theirs: int) -> Block:
    """Returns the form for the `gates` that the viewer may approve, each whole or not at all."""
    blocks: list[Block] = []
    shown, evidence = 0, list[Row]()
    for gate in gates:
        rule = policy.named(gate.rule)
        own_evidence = [*details.why_rows(gate), *details.evidence_rows(gate)]
        rows = [Row("", f"{shown + 1}. {visible(gate.title)}"), *details.action_rows(gate)]
        part = pages.whole(rows + [row for row in own_evidence if row not in evidence])
        part += [_choice(gate, shown + 1, rule.quorum)]
        fits = len(blocks + part) <= _MOST_BLOCKS and len(json.dumps(blocks + part)) <= _MOST_BYTES
        if fits and "approve" in offered(gate, rule):
            blocks, shown, evidence = blocks + part, shown + 1, own_evidence
    left = []
    if len(gates) > shown:
        left += [f"{len(gates) - shown:,} more do not fit here, or need a form. Use their cards."]
    if not_theirs:
        left += [f"{not_theirs:,} more are not yours to approve, or have your approval."]
    if not shown:
        return b.modal("Review all", [b.section(b.plain(" ".join(left) or "Nothing is waiting."))])
    note = b.field(NOTE, "Note", b.text_box(), "It goes with each verdict.", optional=True)
    return b.modal(
        "Review all",
        [b.context(b.plain(each)) for each in left] + blocks + [note],
        callback_id="review_all",
        submit=b.plain(f"Decide {shown}"),
        private_metadata=b.pack({"thread": thread_id}),
    )


def clicks(entries: Mapping[str, str], user: str, note: str | None) -> dict[str, Click]:
    """Returns the verdicts that the form holds, by gate id."""
    chosen = ((block_id.partition(" "), choice) for block_id, choice in entries.items())
    return {
        gate_id: Click(user, "approve" if choice == "approve" else "reject", int(revision), note)
        for (gate_id, _, revision), choice in chosen
        if revision and choice in ("approve", "reject")
    }


def result(lines: Sequence[tuple[Gate, str]]) -> Block:
    """Returns each gate's title, with markup that says what became of it."""
    blocks = [
        block
        for gate, words in lines
        for block in (
            b.section(b.plain(b.one_line(f"{gate.title} {details.summary(gate, 2)[0]}", 200))),
            b.context(b.markup(words)),
        )
    ]
    return b.modal("Review all", blocks or [b.section(b.plain("Nothing was decided."))])


def _choice(gate: Gate, number: int, quorum: int) -> Block:
    options = [{"text": b.plain(label), "value": value} for value, label in _CHOICES.items()]
    element = {"type": "static_select", "options": options, "initial_option": options[0]}
    hints = [f"{len(gate.approvers)} of {quorum} approvals so far."] * (quorum > 1)
    hints += ["Rejecting it stops the run."] * ("reject" not in gate.question.decisions)
    return b.field(f"{gate.id} {gate.edit.revision}", f"Verdict {number}", element, " ".join(hints))
