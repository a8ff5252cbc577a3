"""Takes one safeguard out of the bot in this process, to show that the checker notices."""

from dataclasses import replace

from sayso.domain import dialects, transitions
from sayso.domain.pauses import answered
from sayso.runners.hosted.checkpoints import Checkpoints
from sayso.runners.hosted.runner import HostedRunner
from sayso.slack import posts
from sayso.slack.listeners import verdicts


def _first_verdict_wins():
    decide = transitions.decide

    def decide_again(gate, *more):
        return decide(replace(gate, status="pending"), *more)

    transitions.decide = decide_again


def _replay_before_resume():
    replay = HostedRunner._replay

    async def send_again(self, attempt, thread):
        """Repeats a verdict that may not have arrived, whatever the graph is asking by now."""
        for pause_id, gates in answered(attempt.gates).items():
            await thread.read()
            if gates[0].result.phase == "handed" and thread.asking:
                pauses = thread.pauses(self.current_policy())
                pause = pauses.get(pause_id) or replace(next(iter(pauses.values())), id=pause_id)
                await thread.resume([(pause, dialects.resume_value(pause, gates))])
        return await replay(self, attempt, thread)

    HostedRunner._replay = send_again


def _find_lost_post():
    async def find_nothing(*_):
        return []

    posts.find = find_nothing


def _thread_lock():
    saver = Checkpoints.saver
    Checkpoints.saver = lambda self, lock=None: saver(self)


def _commit_before_ack():
    decide = verdicts._decide

    async def ack_first(request, *more, **options):
        await request.ack()
        await decide(request, *more, **options)

    verdicts._decide = ack_first


SAFEGUARDS = {
    "first-verdict-wins": _first_verdict_wins,
    "replay-before-resume": _replay_before_resume,
    "find-lost-post": _find_lost_post,
    "thread-lock": _thread_lock,
    "commit-before-ack": _commit_before_ack,
}


def remove(name):
    SAFEGUARDS[name]()
