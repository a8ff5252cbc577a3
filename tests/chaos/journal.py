"""The actions' log: what the graphs really did, written from inside the servers."""

import errno
import json
import os
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

from langgraph.config import get_config

FILE = "journal.jsonl"
WORK_SECONDS = 0.03  # long enough for a kill or a freeze to land inside a node


def this_thread():
    return get_config()["configurable"]["thread_id"]


def note(event, **facts):
    write(Path(), event, thread=this_thread(), worker=os.environ["CHAOS_WORKER"], **facts)


def write(folder, event, **facts):
    # One short write in append mode: processes do not interleave, and a kill cannot split it.
    while True:
        try:
            with (folder / FILE).open("a") as file:
                file.write(json.dumps({"event": event, "at": time.time(), **facts}) + "\n")
            return
        except OSError as error:
            if error.errno != errno.EFBIG:
                raise
            time.sleep(0.1)  # the disk is full, and no action may go unrecorded


@contextmanager
def inside(node):
    visit = uuid.uuid4().hex
    note("enter", node=node, visit=visit)
    try:
        time.sleep(WORK_SECONDS)
        yield
    finally:
        note("leave", visit=visit)


def read(folder, start=0):
    """The whole lines from this byte on."""
    with (folder / FILE).open("rb") as file:
        file.seek(start)
        return [json.loads(line) for line in file if line.startswith(b"{") and line.endswith(b"\n")]
