import pytest

from tests.mcp.wire import ROOT


def _programs(environment):
    if not (ROOT / environment / "installed").exists():
        pytest.skip(f"{environment} is not installed: run make agents")
    return ROOT / environment / "bin"


@pytest.fixture(scope="session")
def agents_bin():
    """Its environment has the agents' SDKs and the reference servers."""
    return _programs(".venv-agents")


@pytest.fixture(scope="session")
def client_bin():
    """Its environment has the client and httpx alone."""
    return _programs(".venv-client")
