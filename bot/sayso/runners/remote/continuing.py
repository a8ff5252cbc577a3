"""Copies a server run's settings to the run that continues its thread.

An Agent Server keeps settings with each run, and not with the thread. So a bare resume would lose
the context, the webhook and the step limit that the thread's owner started it with.
"""

from sayso.domain.values import JsonObject
from sayso.runners.remote import tags

_KEPT_CONFIG = ("tags", "recursion_limit", "run_name")
_KEPT_ARGUMENTS = ("webhook", "interrupt_before", "interrupt_after")
_CHECKPOINT_KEYS = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
"""These say where one run began. A resume that repeated them would go back there."""


def arguments_to_continue(earlier_run: JsonObject, new_tags: JsonObject) -> JsonObject:
    """Returns the arguments of a run like the earlier one, with new tags in place of Sayso's."""
    earlier = earlier_run["kwargs"]
    config = earlier.get("config") or {}
    # Python's server copies `configurable` into the context. JavaScript's thread keeps it.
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
