"""Keeps the settings that a thread was started with when Sayso replays or resumes it.

An Agent Server makes a new run of its own for each start or resume of a LangGraph thread, and keeps
settings with that run, not with the thread. So a bare resume would lose the context, the webhook
and the step limit that were chosen by the thread's owner, who started it.
"""

from sayso.domain.values import JsonObject
from sayso.runners.remote import tags

_KEPT_CONFIG = ("tags", "recursion_limit", "run_name")
_KEPT_ARGUMENTS = ("webhook", "interrupt_before", "interrupt_after")
_CHECKPOINT_KEYS = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
"""These name the checkpoint at which a server run began. Copying them would rewind the thread."""


def arguments_to_continue(earlier_run: JsonObject, new_tags: JsonObject) -> JsonObject:
    """Returns the arguments that create a server run with the same settings as `earlier_run`.

    The earlier run's metadata is kept too, except that `new_tags` replace the `sayso_` keys, with
    which Sayso marks the server runs that it creates.
    """
    earlier = earlier_run["kwargs"]
    config = earlier.get("config") or {}
    # `config["configurable"]` need not be copied. The Python edition of the server has put it into
    # the context, and the JavaScript edition keeps it with the thread.
    context = earlier.get("context") or {}
    owners_metadata = {
        key: value
        for key, value in earlier_run["metadata"].items()
        if not key.startswith(tags.PREFIX)
    }
    arguments = {
        "config": {key: config[key] for key in _KEPT_CONFIG if key in config},
        "context": {key: value for key, value in context.items() if key not in _CHECKPOINT_KEYS},
        "metadata": owners_metadata | new_tags,
    }
    return arguments | {key: earlier[key] for key in _KEPT_ARGUMENTS if earlier.get(key)}
