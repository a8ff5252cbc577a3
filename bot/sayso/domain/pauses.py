"""The gates of one pause, and whether their verdicts still answer what the graph asks."""

from sayso.domain.comparison import differences
from sayso.domain.gate import Gate, Remark
from sayso.domain.question import Question


def by_pause(gates: list[Gate]) -> dict[str, list[Gate]]:
    grouped: dict[str, list[Gate]] = {}
    for gate in gates:
        grouped.setdefault(gate.interrupt_id, []).append(gate)
    return grouped


def answered(gates: list[Gate]) -> dict[str, list[Gate]]:
    """Returns the gates of each pause that can be resumed. A batch waits for all its calls."""
    return {
        pause: group
        for pause, group in by_pause(gates).items()
        if not any(gate.pending for gate in group)
    }


def still_asks(gates: list[Gate], questions: list[Question]) -> bool:
    """Returns whether a pause asks what its cards showed, and can take their verdicts."""
    return not what_changed(gates, questions)


def what_changed(gates: list[Gate], questions: list[Question]) -> list[str]:
    """Returns the names of the parts in which a pause differs from what its cards showed."""
    if len(gates) != len(questions):
        return ["the number of questions"]
    changed = []
    for gate, now in zip(gates, questions, strict=True):
        # A no allows nothing, so it stands for as long as the question and its arguments do.
        is_still_refused = gate.declined and gate.question.fingerprint == now.fingerprint
        if gate.question.form or not is_still_refused:
            changed += differences(gate.question, now)
        if gate.decision == "edit" and "edit" not in now.decisions:
            changed.append("the decisions")
    return list(dict.fromkeys(changed))


def why_undeliverable(gates: list[Gate], questions: list[Question]) -> Remark | None:
    """Returns why a no among a pause's gates must stop the run, given what it asks now."""
    declined = [gate for gate in gates if gate.declined]
    if declined and still_asks(gates, questions):
        pairs = zip(gates, questions, strict=True)
        heard = all(gate.decision in asked.decisions for gate, asked in pairs if gate.declined)
        return None if heard else "unheard"
    calls = {each.call_id for each in questions}
    for gate in declined:
        # A call that has left its batch would run along with the others, unasked.
        left_batch = len(gates) > 1 or gate.question.call_id not in calls
        if left_batch and gate.question.fingerprint not in (each.fingerprint for each in questions):
            return "bypassed"
    return "unheard" if declined and "reject" not in questions[0].decisions else None
