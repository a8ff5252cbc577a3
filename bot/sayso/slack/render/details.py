"""Turns a gate into rows for its action, its rationale and its evidence, and fits them to a card.

The evidence is the context and the links that came with the question. It, the rationale and any
alternatives are the background, which is cut before the action is. Heights are in the lines of a
phone's screen. Formats 0001 and 0002 are the database formats of earlier releases, whose gates may
still be waiting.

An action's values come from three places:

- `question.args` are the arguments that the agent proposed, or the fields of a form to fill in.
- `gate.edit.values` are those that a reviewer has changed. `gate.shown_edits` are the same with
  credentials hidden, and `gate.args` are all the arguments as edited.
- `question.fixed_values` cannot be edited. They include `fixed_args`, the arguments of the action
  that a form is about, and the entries of the context that `payload_keys` names.

A card that is decided shows less: the `summary` of its action, and its `quotes`.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from urllib.parse import urlsplit

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.values import Json, JsonObject, on_one_line, to_text
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block
from sayso.slack.render.rows import Row, diff_rows, fit, one_line_value, paragraphs, rows_of
from sayso.slack.render.text import COLUMNS, head, height, visible

_TITLE_LINES = 4
_WHOLE_ACTION_LINES = 18
_CUT_ACTION_LINES = 10
"""An action that is too long to show whole gets fewer lines, since it is read in a modal anyway."""
_RATIONALE_LINES = 8
_EVIDENCE_LINES = 15
_LEAST_BACKGROUND_LINES = 6
_ORDINARY_LINES = 22
"""With its buttons, a card whose details keep to this fits one screen."""


@dataclass(frozen=True)
class Details:
    """Holds as much of a gate as fits its card."""

    title: str
    groups: list[list[Row]]
    """The rows of the action, the rationale, the evidence and the alternatives, in that order."""
    shortened: list[str]
    """The names of the parts that were cut."""
    shows_action: bool
    """Whether all that a yes would allow is shown. If not, the card must offer no yes."""

    @property
    def blocks(self) -> list[Block]:
        groups = [paragraphs(group) for group in self.groups if group]
        blocks = []
        if _fits_header(self.title):
            blocks.append(b.header(self.title))
        else:
            groups.insert(0, [b.paragraph(b.span(self.title, "bold"))])
        if not groups:
            # Slack will not let an update take a message's rich text away, so every card has some.
            groups = [[b.paragraph(b.span("No details given.", "italic"))]]
        return blocks + [b.rich_text(group) for group in groups]

    @property
    def plain(self) -> str:
        return "\n".join([self.title, *(row.plain for row in chain(*self.groups))])


def _fits_header(title: str) -> bool:
    if "\n" in title or height(title) > 2:
        return False
    return bool(b.header(title)["text"] == b.plain(title))  # a header would cut it otherwise


def details(gate: Gate, most_lines: int) -> Details:
    """Returns what a card shows of a gate in `most_lines`.

    The action and the question get their lines first, and the background gets what is left.
    """
    action_lines = min(_WHOLE_ACTION_LINES, most_lines - _TITLE_LINES)
    action, is_action_whole = fit(action_rows(gate), action_lines)
    if not is_action_whole:
        action, _ = fit(action_rows(gate), min(_CUT_ACTION_LINES, action_lines))
    used = sum(row.height for row in action)

    # With no arguments, the question itself says what a yes allows, so it gets their lines.
    has_arguments = bool(gate.question.args or gate.question.fixed_args or gate.edit.values)
    title_lines = _TITLE_LINES
    if not has_arguments:
        title_lines += max(action_lines - used, 0)
    whole_title = visible(gate.title)
    title = head(whole_title, title_lines)
    is_title_whole = title == whole_title
    used += height(title)

    shortened = []
    # A title that an edit has made only repeats the rows below it, so cutting it hides nothing.
    if not is_title_whole and gate.title == gate.question.text:
        shortened.append("question")
    if not is_action_whole:
        shortened.append("arguments")
    # The background fills an ordinary card. Beside a tall action it still gets a few lines, if the
    # card has that many left.
    wanted = max(_ORDINARY_LINES - used, _LEAST_BACKGROUND_LINES)
    room = min(wanted, most_lines - used)
    background, cut_parts = _fit_background(gate, room)
    shows_action = is_action_whole and (is_title_whole or has_arguments)
    return Details(title, [action, *background], shortened + cut_parts, shows_action)


def _fit_background(gate: Gate, room: int) -> tuple[list[list[Row]], list[str]]:
    """Returns the rationale, evidence and alternatives that fit, and the names of any cut."""
    rationale_lines = min(_RATIONALE_LINES, room // 2) if _has_evidence(gate) else room
    groups = []
    cut_parts = []
    for part, rows, limit in [
        ("rationale", why_rows(gate), rationale_lines),
        ("context", evidence_rows(gate), _EVIDENCE_LINES),
        ("alternatives", alternative_rows(gate), room),
    ]:
        shown, is_whole = fit(rows, min(limit, room))
        if not is_whole:
            cut_parts.append(part)
            if part == "alternatives":
                shown = []  # they are shown whole or not at all
        groups.append(shown)
        room -= sum(row.height for row in shown)
    return groups, cut_parts


def has_background(gate: Gate) -> bool:
    """Returns whether the gate has a rationale, evidence or alternatives."""
    return any(why_rows(gate)) or any(alternative_rows(gate)) or _has_evidence(gate)


def _has_evidence(gate: Gate) -> bool:
    return any(evidence_rows(gate))


def action_rows(gate: Gate, without: Collection[str] = ()) -> Iterator[Row]:
    """Yields rows for all that a yes allows, except the arguments named in `without`.

    Edited arguments come before the others. If the question is a form to fill in, its `args` are
    the proposed answers, which are read after the fixed values that they are about.
    """
    question = gate.question
    if question.action:
        label = "Action, as edited" if gate.edit.values else "Action"
        yield Row(label, visible(question.action, exact=True))
    if question.form:
        yield from rows_of(question.fixed_values, exact=True)
    args = {name: value for name, value in gate.args.items() if name not in without}
    for name, value in gate.shown_edits.items():
        if name in args:
            yield from _edited(name, question.args, value)
    unedited = {name: value for name, value in args.items() if name not in gate.edit.values}
    if question.form:
        yield from rows_of(_labelled(unedited, "proposed"), exact=True)
    else:
        yield from rows_of(unedited, exact=True)
        yield from rows_of(question.fixed_values, exact=True)
    if _rationale_may_be_argument(gate) and question.rationale.strip():
        yield Row("", visible(question.rationale.strip()))


def why_rows(gate: Gate) -> Iterator[Row]:
    """Yields the rationale. If an edit changed the title, the original question comes with it."""
    question = gate.question
    if gate.title != question.text:
        yield Row("Asked before the edit", visible(f"{question.text} {question.rationale}".strip()))
    elif question.rationale.strip() and not _rationale_may_be_argument(gate):
        yield Row("", visible(question.rationale.strip()))


def evidence_rows(gate: Gate) -> Iterator[Row]:
    """Yields the question's context, except what is shown with the action, and then its links."""
    question = gate.question
    shown_elsewhere = set(question.payload_keys)
    if question.fixed_args:
        # A question in database format 0001 has a copy of `fixed_args` under this label.
        shown_elsewhere.add("Arguments")
    context = question.context
    evidence = {label: value for label, value in context.items() if label not in shown_elsewhere}
    yield from rows_of(evidence, exact=False)
    for label, url in question.links.items():
        yield Row(b.one_line(label, 60) or "Link", f"({urlsplit(url).hostname})", url=url)


def alternative_rows(gate: Gate) -> Iterator[Row]:
    for alternative in gate.question.alternatives:
        yield Row("Or", visible(alternative))


def quotes(gate: Gate, run: Run) -> dict[str, str]:
    """Returns the outcome that an HTTP caller reported and the verdict's note, by label, if any."""
    said = {}
    # With a remark, such as that the caller will not report, the card has its own line on the end.
    if run.runner.reports_itself and run.outcome and not gate.result.remark:
        said["Outcome"] = run.outcome
    if gate.shown_note and (gate.decided_by or gate.decided_by_rule):
        said["Note"] = gate.shown_note
    return said


def summary(gate: Gate, lines: int) -> tuple[str, bool]:
    """Returns the action run together in a few lines, and whether that leaves nothing out."""
    text = ""
    is_whole = True
    for row in action_rows(gate):
        if row.is_repeat:
            continue
        said = row.gist or row.text
        # In the style "section", a row's label is on the same line as its text.
        words = on_one_line(replace(row, text=said, style="section").plain)
        text = f"{text} · {words}" if text else words
        if height(text) > lines:
            return head(text, lines), False
        if row.gist or "\n" in said:
            is_whole = False
    return text, is_whole


def was_cut_in_format_0001(gate: Gate) -> bool:
    """Returns whether a card posted under format 0001 may have cut this gate's arguments.

    Such a card offered Approve all the same. Up to 15 arguments and 2,000 characters are taken to
    have been shown whole.
    """
    originals = [gate.question.args.get(name, "") for name in gate.edit.values]
    length = sum(len(to_text(value, indent=2)) for value in [*gate.args.values(), *originals])
    return len(gate.args) > 15 or length > 2000


def _rationale_may_be_argument(gate: Gate) -> bool:
    """Returns whether the question was stored in format 0002, with an action.

    Its rationale may then be one of the action's arguments, so it is shown with the action. Only
    that format stored `payload_keys` without `fingerprints`.
    """
    question = gate.question
    return bool(question.action and question.payload_keys and not question.fingerprints)


def _labelled(values: JsonObject, suffix: str) -> JsonObject:
    return {f"{name} ({suffix})": value for name, value in values.items()}


def _edited(name: str, original: JsonObject, value: Json) -> Iterator[Row]:
    """Yields an edited argument: "80 (edited; was 120)" if that is short, and otherwise a diff."""
    if name not in original:
        yield from rows_of({name: value}, exact=True)
        return
    new = one_line_value(value)
    old = one_line_value(original[name])
    if len(new + old) <= COLUMNS and "\n" not in new + old:
        yield Row(visible(name, exact=True), visible(f"{new} (edited; was {old})", exact=True))
    else:
        yield from diff_rows(f"{name} (edited)", original[name], value)
