"""Moves or drops a message that is unsent to a channel which refuses it and which no rule names."""

from dataclasses import dataclass

from sayso.domain.bodies import (
    Bypassed,
    Failure,
    GraphNotice,
    Outcome,
    Swallowed,
    ToolFailed,
)
from sayso.domain.message import UNSENT
from sayso.domain.rules import CurrentPolicy
from sayso.service.run_endings import totals_of
from sayso.store.database import Database

_WORTH_MOVING = (Outcome, Failure, ToolFailed, Bypassed, Swallowed, GraphNotice)


@dataclass(frozen=True)
class RetiredChannels:
    database: Database
    current_policy: CurrentPolicy
    digest_channel: str | None

    def has(self, channel: str) -> bool:
        policy = self.current_policy()
        rules = (policy.default, *policy.rules)
        return channel not in (self.digest_channel, *(rule.channel for rule in rules))

    def clear(self, message_id: str) -> None:
        """Moves news to the channel that its rule has now, and drops anything else."""
        with self.database.write() as tx:
            if not (found := tx.message_about(message_id)):
                return
            message, run, gate = found
            if not run or type(message.body) not in _WORTH_MOVING:
                tx.save_message(message, problem=None, state="sent" if message.ts else "dropped")
                return
            case = totals_of(tx, run).case(gate) if gate else run.case
            unsent = dict.fromkeys(["parent_id", "problem", "ts", "link", "tried_at"])
            moved = {"channel": self.current_policy().match(case).channel, "state": UNSENT}
            tx.send(tx.save_message(message, **unsent, **moved))
