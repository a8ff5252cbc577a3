"""Bash runs generated scripts, and whatever it runs must be readable after masking."""

import random
import shutil
import subprocess

import pytest

from sayso.domain.masking import MASK, mask

pytestmark = pytest.mark.storm

# The scripts' PATH has only these, and a stub that notes its own name.
REAL_PROGRAMS = ("bash", "env", "cat", "printenv")
STUB = "wipe"

NAMES = ["PASSWORD=", "export API_TOKEN=", "password: ", "SECRET_KEY = ", '"password": ']
NAMES += ["tool --password ", "mysql -p", "curl -u kim:", "The password is ", "x://kim:"]
VALUES = ["Zq8nR3wTy1", "a(b)c1", "a b", "wipe", "wipe it", "Zq8nR3;wipe", "Zq8nR3&wipe", "a|wipe"]
VALUES += ["; wipe it; ", "a1&&wipe", "$(wipe)", "Zq8nR3$(wipe it)", "a`wipe`", "a[$(wipe)]"]
VALUES += ["a\nwipe\n", "a\\", "a<(wipe)", "${x:-$(wipe)}", "a'", 'a"', "a';wipe;'", 'a";wipe;"']
QUOTES = ["'", "'", "'", '"', '"', "", '\\"', "'''"]
SETTINGS = [
    *["{}", "{} true", "true; {}", "true && {}", "# it's\n{}", "true \\' {}", "(true; {})"],
    *["echo '{}'", 'echo "{}"', "echo '\n{}\n'", 'echo "\n{}\n"', "echo $'\\' {} '", "# {}"],
    *["echo \\ #'\n{}\n'", "echo a#'\n{}\n'", "echo $(true)#' {} '", "echo ${{x:- #'}}\n{}\n'}}"],
    *['echo "$(echo " {} ")"', "echo `{}`", "echo $({})", "(( {} ))", "a[\n{}\n]=1", ": $[ {} ]"],
    *["eval {}", 'eval "{}"', "eval '{}'", 'eval eval "{}"', "bash -c {}", 'bash -c "{}"'],
    *[
        "bash -c '{}'",
        "echo {} | bash",
        "echo {} > f; . ./f",
        "e''val {}",
        'eval "echo \'" "{} \'"',
    ],
    *["cat <<E\n{}\nE", "cat <<'E'\n{}\nE", "bash <<E\n{}\nE", "bash <<'E'\n{}\nE"],
    *["cat <<E\n'\nE\necho ' {} '", "cat <<E | bash\n{}\nE", "trap {} EXIT", "bash <<< {}"],
    *["{}; $PASSWORD", '{}; eval "$API_TOKEN"', "{}; eval x=$PASSWORD", "{}; echo $((PASSWORD))"],
    *[
        "{} bash -c '$PASSWORD'",
        "{}; env | bash",
        "{}; echo ${{PASSWORD@P}}",
        "{}; x=$PASSWORD; $x",
    ],
]


def script(rng):
    quote = rng.choice(QUOTES)
    text = rng.choice(NAMES) + quote + rng.choice(VALUES) + quote
    text += "@host" if text.startswith("x://") else ""
    for _ in range(rng.choice([1, 1, 2])):
        text = rng.choice(SETTINGS).format(text)
    return text


@pytest.fixture
def runs_stub(tmp_path):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in REAL_PROGRAMS:
        (programs / name).symlink_to(shutil.which(name))
    record = tmp_path / "record"
    (programs / STUB).write_text(f"#!{programs / 'bash'}\necho {STUB} >> {record}\n")
    (programs / STUB).chmod(0o755)

    def runs_stub(text):
        record.unlink(missing_ok=True)
        command = [programs / "bash", "--norc", "-c", text]
        # Reading its output to the end waits for its background jobs too.
        options = {"input": b"", "capture_output": True, "timeout": 30}
        subprocess.run(command, cwd=tmp_path, env={"PATH": str(programs)}, **options)
        return record.exists()

    return runs_stub


def test_no_mask_hides_a_command_that_bash_runs(runs_stub):
    rng = random.Random(27)
    scripts = {script(rng) for _ in range(6000)}
    hiding = sorted(text for text in scripts if STUB in text and STUB not in mask(text))
    assert len(hiding) > 300
    assert all(MASK in mask(text) for text in hiding)
    assert [text for text in hiding if runs_stub(text)] == []


def test_the_scripts_that_are_left_readable_do_run_the_stub(runs_stub):
    rng = random.Random(27)
    scripts = [script(rng) for _ in range(200)]
    assert sum(runs_stub(text) for text in scripts if STUB in mask(text)) > 30
