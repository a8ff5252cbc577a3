"""The keys that Sayso puts in the metadata of an Agent Server's threads and runs.

The server has no idempotency key. After a crash, these tags are how Sayso learns what it has
already sent. They are stored on the server, so their spellings never change.
"""

PREFIX = "sayso_"

THREAD_ID = "sayso_thread_id"
"""On a thread: Sayso's id for it, which need not be the UUID that the server requires."""
START = "sayso_start"
"""On a run that gave the thread its input: the turn that it started."""
REPLAY = "sayso_replay"
"""On a run with no answer: when Sayso began the work that called for it."""
GATE = "sayso_gate"
"""On a run that carried verdicts: the id of their pause's first gate."""
AFTER = "sayso_after"
"""On any run but a start: the newest run that Sayso had seen. One in between means a race."""
WAITING = "sayso_waiting"
"""On any run but a start: the key of each pause that it left unanswered, by interrupt id."""
FINISHED = "sayso_finished"
"""The tasks that the run before had finished, which a JavaScript graph's state does not show."""
