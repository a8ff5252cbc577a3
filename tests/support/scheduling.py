"""A pytest plugin that orders the tests, and groups them for xdist's `--dist loadgroup`."""

import pytest

OWN_BOT = {"launch", "launch_once", "launch_replica"}
DEADLINES = {"test_loop.py"}


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes ten seconds or more, and so starts early")
    config.addinivalue_line("markers", "one_database: the kind plays no part, so SQLite will do")
    config.addinivalue_line("markers", "second_database: repeats a test of SQLite on PostgreSQL")
    config.addinivalue_line("markers", "storm: a test of faults or load, for `make storms`")
    config.addinivalue_line("markers", "timed: a storm that times the bot, and so runs alone")
    config.addinivalue_line("markers", "rule: the keys of a rule, for a test in tests/promises")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Start long work early, so that short tests fill the gaps and the workers end together."""
    items[:] = [item for item in items if not _is_redundant(item)]
    for item in items:
        if _is_a_promise(item):
            item.add_marker(pytest.mark.xdist_group("promises"))  # they share their servers
        elif not _runs_alone(item):
            item.add_marker(pytest.mark.xdist_group(f"{item.location[0]}-{_database(item)}"))
    result = yield
    items.sort(key=_rank)
    return result


def _is_a_promise(item):
    return item.path.parent.name == "promises"


def _is_redundant(item):
    return item.get_closest_marker("one_database") and _database(item) == "postgres"


def _runs_alone(item):
    """Return whether any worker may take the test. The rest stay with their module's fixtures."""
    if {"launch_shared", "launch_shared_replica"} & set(item.fixturenames):
        return False
    return bool(item.get_closest_marker("slow") or OWN_BOT & set(item.fixturenames))


def _database(item):
    return item.callspec.params.get("database_kind") if hasattr(item, "callspec") else None


def _rank(item):
    """Return the test's place in the order.

    The tests of acknowledgement deadlines go first, beside those that start no process, because
    other servers would take the processor from them. Slow tests, groups and lone tests follow.
    """
    if "launch_shared" in item.fixturenames:
        return 0 if item.path.name in DEADLINES else 4
    if item.get_closest_marker("slow") or _is_a_promise(item):
        return 2
    if _runs_alone(item):
        return 5
    return 3 if item.path.parent.name in ("bot", "chaos", "sandbox", "stored") else 1
