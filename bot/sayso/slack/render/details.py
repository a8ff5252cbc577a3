"""What a gate says: the action, why, and the evidence. All lengths here are a phone's lines."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from urllib.parse import urlsplit

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.values import on_one_line, to_text
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block
from sayso.slack.render.rows import Row, diff_rows, fit, one_line_value, paragraphs, rows_of
from sayso.slack.render.text import COLUMNS, head, height, visible

_TITLE_LINES = 4
_WHOLE_ACTION_LINES = 18
_CUT_ACTION_LINES = 10
"""An action that is too long to show whole gets fewer lines, since it is read in a modal anyway."""
_RATIONALE_LINES, _EVIDENCE_LINES = 8, 15
_ORDINARY_LINES = 22
"""With its buttons, a card whose details keep to this fits one screen."""


@dataclass(frozen=True)
class Details:
    """Holds as much of a gate as fits its card."""

    title: str
    groups: list[list[Row]]
    shortened: list[str]
    """The names of the parts that were cut."""
    shows_action: bool
    """Whether all that a yes would allow is shown. If not, the card must offer no yes."""

    @property
    def blocks(self) -> list[Block]:
        is_short = "\n" not in self.title and height(self.title) <= 2
        is_short = is_short and b.header(self.title)["text"] == b.plain(self.title)
        groups = [paragraphs(group) for group in self.groups if group]
        if not is_short:
            groups.insert(0, [b.paragraph(b.span(self.title, "bold"))])
        # Slack will not let an update take a message's rich text away, so every card has some.
        groups = groups or [[b.paragraph(b.span("No details given.", "italic"))]]
        return [b.header(self.title)] * is_short + list(map(b.rich_text, groups))

    @property
    def plain(self) -> str:
        return "\n".join([self.title, *(row.plain for row in chain(*self.groups))])


def details(gate: Gate, most_lines: int) -> Details:
    whole_lines = min(_WHOLE_ACTION_LINES, most_lines - _TITLE_LINES)
    action, is_whole = fit(action_rows(gate), whole_lines)
    if not is_whole:
        action, _ = fit(action_rows(gate), min(_CUT_ACTION_LINES, whole_lines))
    used, asked = sum(row.height for row in action), visible(gate.title)
    # With no arguments, the question itself says what a yes allows.
    is_subject = not (gate.question.args or gate.question.fixed_args or gate.edit.values)
    title = head(asked, _TITLE_LINES + max(whole_lines - used, 0) * is_subject)
    used += height(title)
    shortened = ["question"] * (title != asked and not gate.edit.values) + ["arguments"] * (
        not is_whole
    )

    room = min(most_lines - used, max(_ORDINARY_LINES - used, 6))
    has_evidence = next(evidence_rows(gate), None) is not None
    groups = [action]
    for part, rows, limit in [
        ("rationale", why_rows(gate), min(_RATIONALE_LINES, room // 2) if has_evidence else room),
        ("context", evidence_rows(gate), _EVIDENCE_LINES),
        ("alternatives", alternative_rows(gate), room),
    ]:
        shown, fits = fit(rows, min(limit, room))
        groups += [shown if fits or part != "alternatives" else []]
        shortened += [part] * (not fits)
        room -= sum(row.height for row in groups[-1])
    return Details(title, groups, shortened, is_whole and (title == asked or not is_subject))


def action_rows(gate: Gate, without: Collection[str] = ()) -> Iterator[Row]:
    """Yields all that a yes allows, other than the arguments named in `without`. Edits lead."""
    question = gate.question
    if question.action:
        label = "Action, as edited" if gate.edit.values else "Action"
        yield Row(label, visible(question.action, exact=True))
    if question.form:
        yield from rows_of(question.fixed_values, exact=True)
    args = {name: value for name, value in gate.args.items() if name not in without}
    for name, value in gate.shown_edits.items():
        yield from _edited(name, question.args, value) if name in args else ()
    unedited = {name: value for name, value in args.items() if name not in gate.edit.values}
    if question.form:
        yield from rows_of(_labelled(unedited, "proposed"), exact=True)
    else:
        yield from rows_of(unedited, exact=True)
        yield from rows_of(question.fixed_values, exact=True)
    if _is_flat(gate) and question.rationale.strip():
        yield Row("", visible(question.rationale.strip()))


def why_rows(gate: Gate) -> Iterator[Row]:
    question = gate.question
    if gate.title != question.text:
        yield Row("Asked before the edit", visible(f"{question.text} {question.rationale}".strip()))
    elif question.rationale.strip() and not _is_flat(gate):
        yield Row("", visible(question.rationale.strip()))


def evidence_rows(gate: Gate) -> Iterator[Row]:
    question = gate.question
    # A question in database format 0001 has a copy of `fixed_args` under this label.
    shown = {*question.payload_keys, *["Arguments"] * bool(question.fixed_args)}
    yield from rows_of({k: v for k, v in question.context.items() if k not in shown}, exact=False)
    for label, url in question.links.items():
        yield Row(b.one_line(label, 60) or "Link", f"({urlsplit(url).hostname})", url=url)


def alternative_rows(gate: Gate) -> Iterator[Row]:
    for each in gate.question.alternatives:
        yield Row("Or", visible(each))


def quotes(gate: Gate, run: Run) -> dict[str, str]:
    """Returns what its caller and the person who decided it have said, by label."""
    said = {}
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
        words = on_one_line(replace(row, text=said, style="section").plain)
        text = f"{text} · {words}" if text else words
        if height(text) > lines:
            return head(text, lines), False
        if row.gist or "\n" in said:
            is_whole = False
    return text, is_whole


def was_cut_in_format_0001(gate: Gate) -> bool:
    """Returns whether a card from before the upgrade may offer Approve for arguments it cut."""
    values = [*gate.args.values(), *(gate.question.args.get(name, "") for name in gate.edit.values)]
    return len(gate.args) > 15 or sum(len(to_text(each, indent=2)) for each in values) > 2000


def _is_flat(gate: Gate) -> bool:
    """Returns whether the rationale may be an argument, as it can be in database format 0002."""
    question = gate.question
    return bool(question.action and question.payload_keys and not question.fingerprints)


def _labelled(values: dict[str, object], suffix: str) -> dict[str, object]:
    return {f"{name} ({suffix})": value for name, value in values.items()}


def _edited(name: str, original: dict[str, object], value: object) -> Iterator[Row]:
    if name not in original:
        yield from rows_of({name: value}, exact=True)
        return
    new, old = one_line_value(value), one_line_value(original[name])
    if len(new + old) <= COLUMNS and "\n" not in new + old:
        yield Row(visible(name, exact=True), visible(f"{new} (edited; was {old})", exact=True))
    else:
        yield from diff_rows(f"{name} (edited)", original[name], value)
