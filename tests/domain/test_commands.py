"""Which shell commands count as literal, and what bash does with those."""

import random
import shutil
import subprocess

import pytest

from sayso.domain.commands import is_allowed, parse_pattern, split

PATTERNS = ["git status", "git log *", "ls *", "grep *"]


@pytest.mark.parametrize(
    "command",
    [
        "ls",
        "  git   status ",
        "git 'status'",
        "git log --format=%h HEAD~3 HEAD^",
        "git status&&ls -la src||ls;ls|grep a",
        """grep -n "foo bar" 'a|b; *' "it's" 'café' ''""",
    ],
)
def test_literal_commands_that_fit_are_allowed(command):
    assert is_allowed(command, PATTERNS)


@pytest.mark.parametrize(
    "command",
    [
        *("", " ", "git", "git status -s", "git logs", "lsof", "./ls", "LS", "'git status'"),
        *("ls; rm x", "ls | sh", "ls;", "; ls", "ls &", "ls & ls", "ls |& ls", "ls ;; ls"),
        *("ls\nrm x", "ls\n", "ls\rrm", "ls\ta", "ls '\n'", "ls \0", "ls\u00a0a", "ls café"),
        *("ls > x", "ls 2>&1", "ls < x", "ls <(rm x)", "(ls)", "{ ls; }", "! ls", "time ls"),
        *("ls $(rm x)", "ls `rm x`", 'ls "$A"', "ls '$(rm x)'", "ls \\; rm", "ls 'a", 'ls "!!"'),
        *("ls *", "ls a?", "ls [a]", "ls {a,b}", "ls ~", "ls a=~", "ls a=b:~", "ls #", "ls =ls"),
        *("A=1 ls", "'ls'", "ls " + "a" * 10_000, None, 1, ["ls"], {"ls": 1}),
    ],
    ids=lambda command: ascii(command)[:30],
)
def test_anything_else_is_not(command):
    assert not is_allowed(command, PATTERNS)


@pytest.mark.parametrize(
    "pattern", ["", "*", " *", "ls*", "git * log", "ls * *", "ls; ls", "ls > x", "A=1 *", "time *"]
)
def test_a_pattern_must_be_literal_itself(pattern):
    with pytest.raises(ValueError, match="is not a program and literal words"):
        parse_pattern(pattern)


# Each call leaves a file of its own, since the parts of a pipeline run at once.
STUB = '#!/bin/sh\nprintf "%s\\0" "${0##*/}" "$@" > "$CALLS/$$"\nexit $STATUS\n'
STARTS = ["ls", "ls", "git log", "git status", "grep", "other", "A=1 ls", "time ls"]
JOINERS = [" && ", "&&", " || ", "||", "; ", ";", " | ", "|", " & ", "\n"]
PIECES = [
    *" \t\n\\'\"`$!#%&()*+,-./:;<=>?@[]^_{|}~é",
    *("a", "a=", "2", "other", "$(other)", "`other`", "$HOME", ">out", "{a,b}", "[a]", " ", " "),
]


def generated(chance):
    def word():
        text = "".join(chance.choices(PIECES, k=chance.randint(0, 3)))
        return chance.choice(["{}", "a{}", "'{}'", '"{}"', "a'{}'a", 'a="{}"']).format(text)

    def part():
        return " ".join([chance.choice(STARTS), *(word() for _ in range(chance.randint(0, 3)))])

    return part() + "".join(chance.choice(JOINERS) + part() for _ in range(chance.randint(0, 2)))


def check_against_bash(folder, wanted):
    stubs, calls, work = folder / "stubs", folder / "calls", folder / "work"
    for made in (stubs, calls, work):
        made.mkdir()
    for name in ("ls", "git", "grep", "other"):
        (stubs / name).write_text(STUB)
        (stubs / name).chmod(0o755)
    (work / "a").write_text("kept")  # for a glob to find, and a redirection to spoil

    chance = random.Random(1)
    allowed = set()
    while len(allowed) < wanted:
        command = generated(chance)
        if is_allowed(command, PATTERNS):
            allowed.add(command)
    for number, command in enumerate(sorted(allowed)):
        env = {
            "PATH": str(stubs),
            "CALLS": str(calls),
            "HOME": str(work),
            "STATUS": str(number % 2),
        }
        env["LC_ALL"] = "C.UTF-8" if number % 3 else "C"
        bash = [shutil.which("bash"), "--norc", "-c", command]
        ended = subprocess.run(bash, env=env, cwd=work, capture_output=True, input=b"", timeout=30)
        ran = []
        for call in calls.iterdir():
            ran.append(tuple(call.read_bytes().decode().split("\0")[:-1]))
            call.unlink()
        parts = split(command)
        assert parts[0] in ran, command
        assert set(ran) <= set(parts), command
        assert {words[0] for words in ran} <= {"ls", "git", "grep"}, command
        assert ended.stdout + ended.stderr == b"", command
        assert {file.name: file.read_text() for file in work.iterdir()} == {"a": "kept"}, command


@pytest.mark.storm
def test_bash_runs_only_the_recognised_words_and_redirects_nothing(tmp_path):
    check_against_bash(tmp_path, 1000)
