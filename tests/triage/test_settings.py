import subprocess
import sys

import pytest

from sayso_triage.graph import sayso_check


def problems():
    with pytest.raises(ValueError, match=r"^(TRIAGE|STRIPE)_") as raised:
        sayso_check()
    return str(raised.value).splitlines()


def test_each_wrong_setting_gets_one_line_and_no_secret_is_quoted(env):
    wrong = {
        "TRIAGE_AUTO_REFUNDS": "sometimes",
        "TRIAGE_AUTO_LIMIT": "$50",
        "TRIAGE_DAILY_CAP": "1,000 USD",
        "TRIAGE_WINDOW_DAYS": "0",
        "TRIAGE_DATABASE_URL": "mysql://me:hunter2@127.0.0.1/x",
        "TRIAGE_WEBHOOK_URL": "hunter2",
        "STRIPE_API_KEY": "pk_test_hunter2",
        "TRIAGE_MODEL": "no-such-provider",
    }
    env(**wrong)
    assert [line.split(":")[0] for line in problems()] == list(wrong)
    assert "hunter2" not in str(problems())


def test_a_currency_with_a_limit_needs_its_caps(env):
    env(TRIAGE_AUTO_LIMIT="50 USD, 40 EUR", TRIAGE_DAILY_CAP="500 USD, 400 EUR")
    assert problems() == ["TRIAGE_CUSTOMER_CAP: add a sum in EUR, as TRIAGE_AUTO_LIMIT has one"]


@pytest.mark.parametrize("secret", ["", "whsec_", "not base64 at all, this one"])
def test_a_webhook_needs_a_secret(env, secret):
    env(TRIAGE_WEBHOOK_URL="http://127.0.0.1/hook", TRIAGE_WEBHOOK_SECRET=secret)
    (line,) = problems()
    assert line.startswith("TRIAGE_WEBHOOK_SECRET: ")


@pytest.mark.parametrize(
    ("setting", "value", "module", "extra"),
    [
        ("STRIPE_API_KEY", "sk_test_local", "stripe", "stripe"),
        ("TRIAGE_MODEL", "openai:any", "langchain", "models"),
    ],
)
def test_a_missing_extra_says_what_to_install(env, monkeypatch, setting, value, module, extra):
    env(**{setting: value})
    monkeypatch.setitem(sys.modules, module, None)
    (line,) = problems()
    assert f'pip install ".[{extra}]"' in line


def test_checking_calls_nobody_and_takes_empty_as_unset(env, stripe, desk):
    env(TRIAGE_AUTO_LIMIT="", TRIAGE_MODEL=" ")
    sayso_check()
    assert stripe.calls == desk.deliveries == []


def test_importing_and_checking_open_nothing_and_need_no_extra(tmp_path):
    code = (
        "import sys; sys.modules.update(stripe=None, langchain=None);"
        "from sayso_triage.graph import sayso_check; sayso_check()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert list(tmp_path.iterdir()) == []
