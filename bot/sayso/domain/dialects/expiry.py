"""Tells an expiry from a person's no, so that a model is not told that somebody refused."""

from sayso import Verdict


def has_expired(verdict: Verdict) -> bool:
    """Returns whether time gave this no. A person can type the same note."""
    is_by_nobody = verdict.approver is None and verdict.rule is None
    return not verdict and is_by_nobody and verdict.note == "expired"
