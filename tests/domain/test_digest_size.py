"""A digest fits in one Slack message, however much it has to report."""

from dataclasses import replace

from sayso.domain.bodies import Digest
from sayso.domain.message import Message
from sayso.sandbox.blockkit import accept_blocks
from sayso.slack.render import digests
from sayso.store.backlog import LISTED_FAILURES, LISTED_GATES, LISTED_UNREPORTED
from tests.domain.test_card_contents import NOW, POLICY, RUN, calling, words


def backlog(channel, gates=(), runs=(), unreported=()):
    return {
        "channel": channel,
        "waiting": 20,
        "oldest": NOW.isoformat(),
        "stale": 20,
        "gates": list(gates),
        "failed": 20,
        "runs": list(runs),
        "unreported": 20,
        "unreported_runs": list(unreported),
    }


def test_the_fullest_digest_has_room_for_the_rules_and_the_graphs_line():
    gate = calling(amount=1).with_routing(channel="C1")
    gates = {f"g{number}": replace(gate, id=f"g{number}") for number in range(LISTED_GATES)}
    failed = {f"f{number}": RUN for number in range(LISTED_FAILURES)}
    unreported = {f"u{number}": (RUN, None) for number in range(LISTED_UNREPORTED)}
    others = [backlog(f"C0OTHER{number}") for number in range(10)]
    body = Digest(
        NOW.isoformat(),
        [backlog("C1", gates, failed, unreported), *others],
        {"verdicts": {}, "ungated": 0},
        graph_line="12 tickets came in.",
        rules=[{"name": "small", "approved": 3, "rejected": 0, "left": [], "paused": False}],
    )
    listed = digests.Listed(gates, failed, {}, unreported)

    digest = digests.digest(Message("digest", body, "C1"), body, listed, POLICY, "/sayso")

    shown = words(accept_blocks(digest.blocks))
    for line in ("Waiting for", "In other channels: 40 stale", "12 tickets", "small: 3 approved"):
        assert line in shown
