"""Rules: which gates are decided at once, and for the others, who may decide, where and by when."""

from sayso.domain.rules.approvers import (
    EVERYONE,
    REQUESTER,
    Approvers,
    ChannelId,
    is_direct,
    is_user,
)
from sayso.domain.rules.case import Case, action_key, as_number, same_action
from sayso.domain.rules.policy import Answers, Audience, CurrentPolicy, Judgement, Policy
from sayso.domain.rules.rule import Rule

__all__ = [
    "EVERYONE",
    "REQUESTER",
    "Answers",
    "Approvers",
    "Audience",
    "Case",
    "ChannelId",
    "CurrentPolicy",
    "Judgement",
    "Policy",
    "Rule",
    "action_key",
    "as_number",
    "is_direct",
    "is_user",
    "same_action",
]
