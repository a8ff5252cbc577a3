"""Asks Slack about the people behind a click, before the run is locked to record it.

An audience is the people who may decide under a rule. A click can move its gate to another rule,
because an edit changes its arguments, or a rejection changes the run's totals (what its approved
and waiting gates add up to). So every audience that the gate may end up with is looked up.
"""

from collections.abc import Mapping

from sayso.domain import transitions
from sayso.domain.gate import Gate
from sayso.domain.rules import Audience
from sayso.domain.totals import Totals
from sayso.domain.transitions import Circumstances, Click, Membership
from sayso.service.run_endings import totals_of
from sayso.slack.listeners.request import Request
from sayso.store.rows import Reader


async def look_up(request: Request, gates: list[Gate], clicks: Mapping[str, Click]) -> Membership:
    """Returns the clicker's audiences, and the earlier voters who may no longer approve.

    It raises Refused if the clicker is not a full member, or if Slack cannot say.
    """
    policy = request.policy
    now = request.services.database.clock()

    def with_totals(reader: Reader) -> list[Gate]:
        totals = totals_of(reader, reader.run(gates[0].thread_id))
        return _as_they_will_be_judged(gates, clicks, Circumstances(policy, totals, now))

    if gates and policy.has_totals(gates[0].graph):
        judged = await request.read(with_totals)
    else:
        judged = _as_they_will_be_judged(gates, clicks, Circumstances(policy, Totals(), now))
    among = await request.audiences_among({gate.audience for gate in judged})
    approving = [gate for gate in judged if gate.pending and clicks[gate.id].decision != "reject"]
    return Membership(among, await _departed(request, approving))


def _as_they_will_be_judged(
    gates: list[Gate], clicks: Mapping[str, Click], circumstances: Circumstances
) -> list[Gate]:
    """Returns each gate as it is now, and again as the rejections and edits would leave it."""
    noes = {gate_id for gate_id, click in clicks.items() if click.decision == "reject"}
    totals_after_noes = circumstances.totals.without(noes)
    after_noes = Circumstances(circumstances.policy, totals_after_noes, circumstances.now)
    versions = []
    for gate in gates:
        click = clicks[gate.id]
        current, _ = transitions.catch_up(gate, circumstances)
        versions.append(current)
        if noes and gate.id not in noes:
            versions.append(transitions.route(current, after_noes))
        if click.args is not None:
            versions.append(transitions.edited(current, click.args, click.user, circumstances))
    return versions


async def _departed(request: Request, gates: list[Gate]) -> set[tuple[Audience, str]]:
    """Returns the earlier voters who have since left their group, or the workspace."""
    directory = request.services.directory
    voters = set()
    for gate in gates:
        for vote in gate.votes:
            voters.add((gate.audience, vote.user, gate.requested_by))
    departed = set()
    async with request.asking_slack():
        for audience, voter, requester in voters:
            is_approver = voter == requester or await directory.includes(
                request.policy, audience, voter
            )
            if not (is_approver and await directory.is_member(voter)):
                departed.add((audience, voter))
    return departed
