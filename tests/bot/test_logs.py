"""What libraries log reaches stderr without credentials."""

import json
import subprocess
import sys

WARNS = """
import logging
from sayso.logs import configure_logs

configure_logs()
for padding in range(150, 200):
    logging.getLogger("library").warning("." * padding + " postgres://app:Zq7hunter2Zq7@db/sayso")
"""


def test_a_password_is_hidden_wherever_a_long_line_is_cut():
    done = subprocess.run([sys.executable, "-c", WARNS], capture_output=True, text=True, check=True)
    events = [json.loads(line)["event"] for line in done.stderr.splitlines()]
    assert len(events) == 50
    assert [event for event in events if "Zq" in event] == []
