"""The keys that Sayso puts in the metadata of an Agent Server's threads and runs.

A "run" here is the Agent Server's: one start, replay or resume of a LangGraph thread. That server
has no idempotency key, so after a crash these tags are how Sayso learns what it has already sent.
They are stored on that server, so their spellings never change.

Each docstring below says what carries the tag, and then what its value is. A pause is one call of
`interrupt()`, which has one or more gates.
"""

PREFIX = "sayso_"

THREAD_ID = "sayso_thread_id"
"""On a thread: Sayso's id for it, which need not be the UUID that the server requires."""
START = "sayso_start"
"""On a run that gave the thread its input: the turn that it started."""
REPLAY = "sayso_replay"
"""On a replay, which has no answer: the `Run.working_since` of the work that called for it."""
GATE = "sayso_gate"
"""On a run that carried a pause's verdicts: the id of that pause's first gate."""
AFTER = "sayso_after"
"""On a replay, resume or retry: the id of the newest run that Sayso had seen on the thread.

If another run lies between those two, someone else used the thread at the same moment.
"""
WAITING = "sayso_waiting"
"""On a replay, resume or retry: the pauses that it left unanswered.

The value maps each interrupt's id to the key that Sayso stores the pause's gates under.
"""
FINISHED = "sayso_finished"
"""On a replay, resume or retry: the ids of tasks that the previous run finished with no update.

A JavaScript graph's state shows such a task as if it still waited.
"""
