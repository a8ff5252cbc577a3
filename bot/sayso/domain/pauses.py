"""Says whether the verdicts on a pause's gates still answer what the graph asks.

A pause is one call of `interrupt()`. It has one gate, or one for each tool call of a batch. Before
Sayso resumes a pause, the graph asks again, and may ask something else. In the functions here,
`gates` are what the cards showed, and `questions` are what the graph asks now.
"""

from sayso.domain.comparison import differences
from sayso.domain.gate import Gate, Remark
from sayso.domain.question import Question


def by_pause(gates: list[Gate]) -> dict[str, list[Gate]]:
    """Groups gates by the id of their pause."""
    grouped: dict[str, list[Gate]] = {}
    for gate in gates:
        grouped.setdefault(gate.interrupt_id, []).append(gate)
    return grouped


def answered(gates: list[Gate]) -> dict[str, list[Gate]]:
    """Returns the gates of each pause that can be resumed, because none of them is pending."""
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
    for gate, question in zip(gates, questions, strict=True):
        # A no allows nothing, so it stands for as long as the question and its arguments do.
        is_still_refused = gate.declined and gate.question.fingerprint == question.fingerprint
        if gate.question.form or not is_still_refused:
            changed += differences(gate.question, question)
        if gate.decision == "edit" and "edit" not in question.decisions:
            changed.append("the decisions")
    return list(dict.fromkeys(changed))


def why_undeliverable(gates: list[Gate], questions: list[Question]) -> Remark | None:
    """Returns why a no among a pause's gates must stop the run, given what it asks now.

    None means that the run may go on. "unheard" means that the graph has no way to receive the no,
    and "bypassed" that the graph no longer asks about the call that was refused.
    """
    declined = [gate for gate in gates if gate.declined]
    if not declined:
        return None
    if still_asks(gates, questions):
        for gate, question in zip(gates, questions, strict=True):
            if gate.declined and gate.decision not in question.decisions:
                return "unheard"
        return None

    call_ids = {question.call_id for question in questions}
    fingerprints = {question.fingerprint for question in questions}
    for gate in declined:
        # A call that has left its batch would run along with the others, unasked.
        may_have_left_batch = len(gates) > 1 or gate.question.call_id not in call_ids
        if may_have_left_batch and gate.question.fingerprint not in fingerprints:
            return "bypassed"
    if "reject" not in questions[0].decisions:
        return "unheard"
    return None
