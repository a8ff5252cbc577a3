"""Asks people in Slack through a Sayso server. Every other module of this package is private."""

from sayso_client._clients import AsyncClient, Client
from sayso_client._results import Refused, SaysoError, Spent, Stopped, TimedOut, Verdict, Withdrawn

__all__ = [
    "AsyncClient",
    "Client",
    "Refused",
    "SaysoError",
    "Spent",
    "Stopped",
    "TimedOut",
    "Verdict",
    "Withdrawn",
]
