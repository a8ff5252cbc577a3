"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def find_programs():
    """The folder of initdb and pg_ctl, which Debian keeps off the PATH. None without PostgreSQL."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(int(pid), number)


class Postgres:
    def __init__(self, *, fsync=False):
        self.port = free_port()
        self.programs = find_programs()
        self.fsync = "on" if fsync else "off"
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="sayso-postgres-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=sayso", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = (
            f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={self.fsync} "
            "-c max_connections=300"
        )
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def frozen(self):
        """Stops the server's processes. Its connections stay open, and get no answer."""
        server = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        _signal([server], signal.SIGSTOP)  # first, so that it starts no more children
        children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
        _signal(children, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal([*children, server], signal.SIGCONT)

    def new_database(self, copy_of=None):
        """Return the URL of a new database: empty, or a copy of the one at the URL `copy_of`."""
        template = copy_of.rpartition("/")[2] if copy_of else "template1"
        name = f"test_{uuid.uuid4().hex}"
        self._administer(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"postgresql://sayso@127.0.0.1:{self.port}/{name}"

    def set_read_only(self, url, value):
        """As in a failover, the connections that are opened meanwhile stay read-only for good."""
        name = url.rpartition("/")[2]
        self._administer(f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
        if value:
            self.disconnect(url)

    def disconnect(self, url):
        name = url.rpartition("/")[2]
        self._administer(
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
        )

    def _administer(self, statement):
        with psycopg.connect(
            f"postgresql://sayso@127.0.0.1:{self.port}/postgres", autocommit=True
        ) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)
