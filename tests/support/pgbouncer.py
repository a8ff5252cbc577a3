"""A throwaway PgBouncer on loopback, in front of a throwaway PostgreSQL."""

import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.postgres import free_port
from tests.support.slack import eventually


@contextmanager
def pgbouncer(postgres, url, **settings):
    """Yields the URL by which the database at `url` is reached through the pooler."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        pytest.skip("PgBouncer is not installed")
    port = free_port()
    database = url.rpartition("/")[2]
    lines = [
        "[databases]",
        f"{database} = host=127.0.0.1 port={postgres.port} user=sayso",
        "[pgbouncer]",
        "listen_addr = 127.0.0.1",
        f"listen_port = {port}",
        "unix_socket_dir =",
        "auth_type = any",
        *(f"{name} = {value}" for name, value in settings.items()),
    ]
    with tempfile.TemporaryDirectory(prefix="sayso-pgbouncer-") as folder:
        config = Path(folder, "pgbouncer.ini")
        config.write_text("\n".join(lines) + "\n")
        if postgres.user:  # PgBouncer refuses to run as root
            shutil.chown(folder, postgres.user)
            shutil.chown(config, postgres.user)
        with subprocess.Popen([program, "--quiet", config], user=postgres.user) as process:
            try:
                eventually(lambda: _is_listening(port))
                yield f"postgresql://sayso@127.0.0.1:{port}/{database}"
            finally:
                process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
