"""No text that a caller or a model sends can cost much processor time."""

import time
from contextlib import contextmanager

import pytest

from sayso.slack.render.diffs import short_diff, whole_diff


@contextmanager
def within(seconds):
    started = time.thread_time()
    yield
    assert time.thread_time() - started < seconds


@pytest.mark.parametrize(("rows", "kinds"), [(1000, 1000), (1900, 101), (10_000, 10_000)])
def test_a_diff_of_every_other_row_is_quick_and_shows_only_those_rows(rows, kinds):
    old = [f"{number % kinds},open" for number in range(rows)]
    new = [row.replace("open", "paid") if number % 2 else row for number, row in enumerate(old)]
    texts = "\n".join(old), "\n".join(["id,status", *new])
    with within(2):
        short_diff(*texts)
        lines = whole_diff(*texts).split("\n")
    assert [line[2:] for line in lines if line[0] != "+"] == old
    assert [line[2:] for line in lines if line[0] != "-"] == ["id,status", *new]
    assert sum(line[0] == "-" for line in lines) == rows // 2
