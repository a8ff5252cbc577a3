"""Tells an expiry from a person's no, so that a model is not told that somebody refused."""

from sayso import Verdict


def has_expired(verdict: Verdict) -> bool:
    """Returns whether the verdict is the no that a gate gets when nobody answers in time.

    The note alone does not show that, since a person or a rule can give the note "expired" too.
    """
    is_by_nobody = verdict.approver is None and verdict.rule is None
    return not verdict and is_by_nobody and verdict.note == "expired"
