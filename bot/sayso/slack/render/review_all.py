"""Draws and reads Review all, the form in which one person decides several gates of a run.

Each gate is shown in full, above a menu of verdicts. A gate that does not fit is left out, since
nobody may be offered a yes to arguments that they have not been shown.
"""

import json
from collections.abc import Mapping, Sequence

from sayso.domain.captions import Caption, captions
from sayso.domain.gate import Gate
from sayso.domain.rules import Policy
from sayso.domain.transitions import Click, offered
from sayso.slack.render import blocks as b
from sayso.slack.render import details, pages
from sayso.slack.render.blocks import Block
from sayso.slack.render.forms import NOTE
from sayso.slack.render.rows import Row
from sayso.slack.render.text import visible

# Slack allows a modal 100 blocks and 250 kB. These leave room for the instructions and the note.
_MOST_BLOCKS = 95
_MOST_BYTES = 200_000
_BYTES_A_MENU = 1500
"""What is set aside for each gate's menu, with its label and hint."""
_HOW_TO = "Each is set to Approve. Change any that you want to reject, or to decide later."
_CHOICES = {"approve": "Approve", "reject": "Reject", "later": "Decide later"}


def view(thread_id: str, gates: Sequence[Gate], policy: Policy, not_theirs: int) -> Block:
    """Returns the form for the `gates` that the viewer may approve, each whole or not at all.

    `not_theirs` counts the run's other waiting gates, which the form only mentions.
    """
    items = _items_that_fit(gates, policy)
    left_out = []
    if len(gates) > len(items):
        unshown = len(gates) - len(items)
        left_out += [f"{unshown:,} more do not fit here, or need a form. Use their cards."]
    if not_theirs:
        left_out += [f"{not_theirs:,} more are not yours to approve, or have your approval."]
    if not items:
        return b.modal(
            "Review all", [b.section(b.plain(" ".join(left_out) or "Nothing is waiting."))]
        )

    blocks = [b.context(b.plain("\n".join([_HOW_TO, *left_out])))]
    names = captions([gate for gate, _ in items])
    # With no room for dividers, the hint under each menu still names its gate.
    # Each gate needs two blocks besides its own: a menu and a divider.
    has_dividers = sum(len(shown) + 2 for _, shown in items) <= _MOST_BLOCKS
    for number, (gate, shown) in enumerate(items, 1):
        quorum = policy.named(gate.rule).quorum
        blocks += [*shown, _choice(gate, number, names[gate.id], quorum)]
        if has_dividers:
            blocks += [b.divider()]
    note = b.field(NOTE, "Note", b.text_box(), "It goes with each verdict.", optional=True)
    return b.modal(
        "Review all",
        [*blocks, note],
        callback_id="review_all",
        # It gives no count, since Slack cannot change a label as the menus are changed.
        submit=b.plain("Submit verdicts"),
        private_metadata=b.pack({"thread": thread_id}),
    )


def _items_that_fit(gates: Sequence[Gate], policy: Policy) -> list[tuple[Gate, list[Block]]]:
    """Returns the gates that fit the form, each with the blocks that show it.

    A row of rationale or evidence is left out if the gate above has the same row.
    """
    items: list[tuple[Gate, list[Block]]] = []
    last_evidence: list[Row] = []
    blocks_left = _MOST_BLOCKS
    bytes_left = _MOST_BYTES
    for gate in gates:
        # A gate needs at least one block, and one for its menu.
        if blocks_left < 2:
            break
        if "approve" not in offered(gate, policy.named(gate.rule)):
            continue
        evidence = [*details.why_rows(gate), *details.evidence_rows(gate)]
        rows = [Row("", f"{len(items) + 1}. {visible(gate.title)}", "heading")]
        rows += details.action_rows(gate)
        rows += [row for row in evidence if row not in last_evidence]
        shown = pages.whole(rows)
        size = len(json.dumps(shown)) + _BYTES_A_MENU
        if len(shown) < blocks_left and size <= bytes_left:
            items.append((gate, shown))
            last_evidence = evidence
            blocks_left -= len(shown) + 1
            bytes_left -= size
    return items


def clicks(entries: Mapping[str, str], user: str, note: str | None) -> dict[str, Click]:
    """Returns the verdicts that the form holds, by gate id."""
    by_gate = {}
    for block_id, choice in entries.items():
        # A menu's block id is its gate's id and revision. The note's has no revision.
        gate_id, _, revision = block_id.partition(" ")
        if revision and choice == "approve":
            by_gate[gate_id] = Click(user, "approve", int(revision), note)
        elif revision and choice == "reject":
            by_gate[gate_id] = Click(user, "reject", int(revision), note)
    return by_gate


def left_for_later(entries: Mapping[str, str]) -> int:
    choices = [choice for block_id, choice in entries.items() if block_id != NOTE]
    return choices.count("later")


def result(lines: Sequence[tuple[Gate, str]], later: int) -> Block:
    """Returns the modal that follows the form, with each gate and what became of it.

    `lines` pairs each gate with that markup, and `later` counts the gates left undecided.
    """
    names = captions([gate for gate, _ in lines])
    blocks = []
    for gate, words in lines:
        blocks += [b.section(b.plain(names[gate.id].lines)), b.context(b.markup(words))]
    if not lines:
        blocks += [b.section(b.plain("Nothing was decided."))]
    if later:
        blocks += [b.section(b.plain(f"Left for later: {later}."))]
    return b.modal("Review all", blocks)


def _choice(gate: Gate, number: int, caption: Caption, quorum: int) -> Block:
    """Returns a gate's menu of verdicts. `caption` has the values that tell it from the others."""
    options = [{"text": b.plain(label), "value": value} for value, label in _CHOICES.items()]
    element = {"type": "static_select", "options": options, "initial_option": options[0]}
    hints = [f"For {b.one_line(caption.values or caption.title, 150)}"]
    if quorum > 1:
        hints += [f"{len(gate.approvers)} of {quorum} approvals so far"]
    if "reject" not in gate.question.decisions:
        hints += ["Rejecting it stops the run"]
    block_id = f"{gate.id} {gate.edit.revision}"
    return b.field(block_id, f"Verdict {number}", element, " · ".join(hints))
