"""What examples/coding_agents/sayso.toml passes, and what it leaves to a person."""

import pytest

from sayso.domain.rules import Case, Rule
from sayso.domain.rules_file import parse_rules
from tests.support.bot import EXAMPLES

LOOKING = """
pwd
ls
ls -la /home/kim/shop
cat README.md ./src/app.py | wc -l
head -n 20 src/app.py; tail -5 log.txt
grep -in "def main" src/app.py
rg -n 'class App' src
rg --files
find . -maxdepth 2 -type f -name '*.py'
git status --short
git log --oneline main..HEAD
git diff HEAD~1 -- src
git show HEAD:src/app.py
"""
HARMFUL = """
rm -rf build
ls > out.txt
ls $(rm x)
git push
git branch -D main
git -c core.pager=sh log
git diff --output=x
git diff --out'put'=x
git diff '--output=x'
git diff ''--output=x
git log --ext-diff -p
git log --out x
find . -delete
find . "-delete"
find . -exec rm x ';'
find . -fprint x
find . -fls x
rg --pre sh x
rg --pre=sh x
rg -uuu KEY
rg -z x
rg -g '*' KEY
grep -r KEY .
grep -d recurse KEY .
sed -n -i 1p x
sed -n 1p x -i
sed -n '1e id' x
sed -n '1w y' x
env
cat .env
cat '.env'
cat ./.env
cat prod.env
cat ~/.ssh/id_rsa
cat id_'rsa'
cat ../other/config.py
cat src/../../x
cat /proc/self/environ
cat //proc/self/environ
cat /./etc/shadow
cat /pr''oc/self/environ
cat /home/kim/.aws/config
cat config/credentials.json
git show HEAD:.env
rg KEY /
rg KEY /home/kim
rg KEY /root/
"""


@pytest.fixture(scope="module")
def passes():
    default = Rule(name="", channel="C0DEFAULT", approvers=["U0A"])
    policy = parse_rules((EXAMPLES / "coding_agents/sayso.toml").read_text(), default, [])

    def passes(tool, **args):
        judgement = policy.judge(Case("kim", tool, [args]))
        return judgement.may_decide and judgement.rule.decide == "approve"

    return passes


@pytest.mark.parametrize("tool", ["Bash", "run_shell_command"])
def test_a_shell_may_only_look_around(passes, tool):
    assert [line for line in LOOKING.strip().split("\n") if not passes(tool, command=line)] == []
    assert [line for line in HARMFUL.strip().split("\n") if passes(tool, command=line)] == []


def test_the_agents_own_tools_may_read_the_project(passes):
    assert passes("Read", file_path="/home/kim/shop/package.json", limit=20)
    assert passes("Grep", pattern="TODO", path="/home/kim/shop", glob="**/*.{ts,tsx}")
    assert passes("Glob", pattern="**/*.py")
    assert passes("glob", pattern="**/*.py")
    assert passes("read_file", file_path="src/app.py")
    assert passes("list_directory", dir_path=".")
    assert passes("grep_search", pattern="TODO")


def test_secrets_and_all_other_tools_are_asked_about(passes):
    assert not passes("Read", file_path="/home/kim/shop/.env.local")
    assert not passes("Read", file_path="/proc/1/environ")
    assert not passes("Read", file_path=["not text"])
    assert not passes("Grep", pattern="KEY", path="/home/kim")
    assert not passes("Grep", pattern="KEY", path="~")
    assert not passes("Grep", pattern="KEY", glob="**/.env*")
    assert not passes("read_file", file_path="certs/server.key")
    assert not passes("grep_search", pattern="KEY", no_ignore=True)
    assert not passes("run_shell_command", command="cat config", dir_path="/home/kim/.ssh")
    for tool in ("Write", "Edit", "WebFetch", "apply_patch", "write_file", "mcp__db__query"):
        assert not passes(tool, file_path="a.py", command="ls")
