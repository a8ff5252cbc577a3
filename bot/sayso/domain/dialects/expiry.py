"""Tells an expiry from a person's no, so that a model is not told that somebody refused."""

from sayso import Verdict


def has_expired(verdict: Verdict) -> bool:
    """Returns whether time gave this no. A person can type the same note."""
    return not verdict and verdict.approver is None and verdict.note == "expired"
