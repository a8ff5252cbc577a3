"""Moves or drops messages that are stuck on a retired channel.

A channel is retired if no rule or setting names it any more. If it refuses a message, nobody is
going to mend that, so retrying would never end.
"""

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
"""The kinds of message that report what a run did, which someone should still read."""


@dataclass(frozen=True)
class RetiredChannels:
    """Knows which channels are no longer in use, and clears the messages that wait for them."""

    database: Database
    current_policy: CurrentPolicy
    digest_channel: str | None

    def has(self, channel: str) -> bool:
        """Returns whether the channel is retired."""
        policy = self.current_policy()
        rules = (policy.default, *policy.rules)
        in_use = [self.digest_channel, *(rule.channel for rule in rules)]
        return channel not in in_use

    def clear(self, message_id: str) -> None:
        """Stops a message from waiting for its retired channel.

        A report of what a run did is posted afresh, in the channel that the current rules choose.
        Any other message is dropped or, if it was already posted, left as it is.
        """
        with self.database.write() as tx:
            rows = tx.message_about(message_id)
            if not rows:
                return
            message, run, gate = rows
            if not run or type(message.body) not in _WORTH_MOVING:
                tx.save_message(message, problem=None, state="sent" if message.ts else "dropped")
                return
            case = totals_of(tx, run).case(gate) if gate else run.case
            moved = tx.save_message(
                message,
                channel=self.current_policy().match(case).channel,
                state=UNSENT,
                parent_id=None,
                problem=None,
                ts=None,
                link=None,
                tried_at=None,
            )
            tx.send(moved)
