"""A `.env` that belongs to somebody else is an error with a cause, and is never taken for a no."""

import subprocess
import sys

import pytest

from tests.support.processes import clean_environment

# Root can read any file, so the program gives that up once it has imported what it needs.
PROGRAM = """
import encodings.utf_8_sig, os, sys
import dotenv
from sayso import client_commands, settings
from sayso.errors import SaysoError
sys.path.insert(0, client_commands._folder_of_client())
import sayso_client._ask

if os.geteuid() == 0:
    os.setuid(65534)
try:
    sys.exit({call})
except SaysoError as error:
    print(error, file=sys.stderr)
    sys.exit(2)
"""


@pytest.mark.parametrize("call", ["client_commands.run('ask', ['Go?'])", "settings.read_dotenv()"])
def test_it_is_named_without_a_traceback(tmp_path, call):
    tmp_path.chmod(0o755)
    (tmp_path / ".env").write_text("SAYSO_URL=http://127.0.0.1:9")
    (tmp_path / ".env").chmod(0)
    command = [sys.executable, "-c", PROGRAM.format(call=call)]
    done = subprocess.run(
        command, cwd=tmp_path, env=clean_environment(), capture_output=True, text=True, check=False
    )
    assert done.returncode == 2, done.stderr
    assert ".env" in done.stderr
    assert "Permission denied" in done.stderr
    assert "Traceback" not in done.stderr
