"""The examples, against `sayso dev`, with the address and the token that it prints."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.client.dev import approve, sayso_dev
from tests.support.bot import EXAMPLES
from tests.support.processes import clean_environment


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    with sayso_dev(tmp_path_factory.mktemp("dev")) as printed:
        yield printed


def run_and_approve(command, words, printed, folder):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    env = clean_environment() | path | printed
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as run:
        try:
            approve(printed, words)
            return run.communicate(timeout=30)[0], run.returncode
        finally:
            run.kill()


def test_the_shell_deploy_runs_on_a_yes(printed, tmp_path):
    result = run_and_approve([EXAMPLES / "deploy.sh", "2.0"], "Deploy 2.0", printed, tmp_path)
    assert result == ("Deployed 2.0.\n", 0)


def test_the_service_refunds_on_a_yes(printed, old_python, tmp_path):
    command = [old_python, EXAMPLES / "own_checkpointer.py", "7001", "120"]
    result = run_and_approve(command, "Refund order 7001?", printed, tmp_path)
    assert result == ("Refunded 120 on order 7001.\n", 0)


def test_the_job_refunds_once_however_often_it_is_run(printed, tmp_path):
    command = [sys.executable, EXAMPLES / "refund_job.py", "7002", "120"]
    printed = printed | {"PYTHONPATH": str(EXAMPLES.parent / "client")}
    result = run_and_approve(command, "Refund order 7002?", printed, tmp_path)
    assert result == ("Refunded 120 on order 7002.\n", 0)
    again = subprocess.check_output(command, env=clean_environment() | printed, text=True)
    assert again == "An earlier run took the yes for order 7002.\n"
