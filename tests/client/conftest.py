from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def old_python():
    """Its environment has the client and LangGraph 1.0, and nothing of the bot's."""
    python = Path(__file__).parents[2] / ".venv-langgraph-1.0/bin/python"
    if not python.exists():
        pytest.skip("LangGraph 1.0 is not installed: run make langgraph-1.0")
    return python
