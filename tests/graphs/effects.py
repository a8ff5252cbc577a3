"""Where the test graphs write down what they really did."""

import json
from collections.abc import Mapping
from pathlib import Path

from langgraph.config import get_config


def did(effect):
    row = {"thread_id": get_config()["configurable"]["thread_id"], "effect": effect}
    with Path("effects.jsonl").open("a") as file:
        file.write(json.dumps(row, default=_as_json) + "\n")


def _as_json(value):
    return dict(value) if isinstance(value, Mapping) else repr(value)


def switch(name, default=""):
    """Set by a test, as a file: it stands for a deploy, or for the world outside."""
    return _file(name).read_text() if _file(name).exists() else default


def mark(name):
    _file(name).touch()


def _file(name):
    return Path(f"{name}-{get_config()['configurable']['thread_id']}")
