"""The promises hold on every way in only while the code that keeps them cannot tell which it is."""

import ast
from pathlib import Path

import sayso
from sayso.runners import kinds

SOURCE = Path(sayso.__file__).parent
MAY_NAME_A_KIND = ("runners/", "app.py", "cli/", "store/migrations/")
NAMES = {kind.name for kind in kinds.KINDS}
CONSTANTS = {name for name, value in vars(kinds).items() if any(value is k for k in kinds.KINDS)}
JOBS = {kind.job for kind in kinds.KINDS} - {None, kinds.HOSTED.job}  # that one is also a verb


def kinds_named(code):
    """Returns each kind's stored name, job or constant that the code uses."""
    found = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Constant(value=str(text)) if text in NAMES | JOBS:
                found.add(text)
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
                found |= {name} & CONSTANTS
    return found


def test_only_runners_the_wiring_and_migrations_name_a_kind_of_runner():
    files = {file.relative_to(SOURCE).as_posix(): file for file in SOURCE.rglob("*.py")}
    named = {path: kinds_named(file.read_text()) for path, file in files.items()}
    assert named["runners/kinds.py"] == NAMES | CONSTANTS | JOBS
    assert [p for p, found in named.items() if found and not p.startswith(MAY_NAME_A_KIND)] == []
