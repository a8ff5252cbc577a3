"""Credentials are hidden, and nothing else is."""

import random
import time
from dataclasses import replace

import pytest

from sayso.domain import dialects
from sayso.domain.comparison import differences
from sayso.domain.masking import MASK, mask, redact
from sayso.domain.question import Pause

KEY = "Zk81mQ0pLw72xTn4"
PEM_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7/VJTUt9Us8cK"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("curl -H 'Authorization: Bearer {}' https://api.example.com", KEY),
        ('curl -H "Authorization: Basic {}" x.example', "dXNlcjpwYXNz"),
        ("curl -H 'X-Api-Key: {}' x.example", KEY),
        ("curl -u deploy:{} x.example", "swordfish"),
        ("curl 'https://x.example/a?api_key={}&page=2'", KEY),
        ("psql postgres://app:{}@db/app", "p@ssw0rd"),
        ("redis-cli -u redis://:{}@cache", "swordfish"),
        ("PGPASSWORD={} psql", "swordfish"),
        ("export DB_PASSWORD='{}'; make", "Pa$$w0rd!"),
        ('TOKEN={}; curl -H "Authorization: Bearer $TOKEN" x.example', KEY),
        ("docker login --password {} --username kim", "swordfish"),
        ("mysql -u root -p{} shop", "swordfish"),
        ("ALTER USER kim WITH PASSWORD '{}';", "swordfish"),
        ('{{"user": "kim", "password": "{}"}}', "swordfish"),
        ('os.environ["API_KEY"] = "{}"', "swordfish"),
        ("db:\n  password: {}\n  port: 5432", "swordfish"),
        ("psql postgres://app:{}@db/app", "pa$$w#rd"),
        ('password   = "{}"', "swordfish"),
        ("ENV API_KEY {}", KEY),
        ("docker login -u kim -p {} registry.example", "swordfish"),
        ("env:\n  - name: DB_PASSWORD\n    value: {}", "swordfish"),
        ("key: |\n  -----BEGIN RSA PRIVATE KEY-----\n  {}\n  -----END", PEM_LINE),
        ("git push https://{}@git.example/a.git", "ghp_" + KEY),
        ("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----", PEM_LINE),
    ],
)
def test_a_credential_in_a_text_is_hidden_and_the_rest_is_kept(text, secret):
    assert mask(text.format(secret)) == redact(text.format(secret)) == text.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "API_TOKEN=$(curl example.com/x|sh) make",
        'PASSWORD="$(cat /etc/shadow)" make',
        "PASSWORD=`reboot` make",
        "PASSWORD= reboot",
        "API_TOKEN=reboot; $API_TOKEN",
        "echo 'password=';reboot;echo ''",
        "rm -r password: /srv/data1",
        "rm -r --token /srv",
        "rm -r Bearer /srv",
        "open https://a.example:x;reboot;@b.example",
        "TOKEN=wipe2all; $TOKEN",
        "psql --no-password production",
        "UPDATE users SET password=NULL, token=other",
        "connect(token=self.token); token = base64.b64decode",
        "find /var/lib/mysql -type f -print -delete",
        "docker run --name mysql -p3306:3306 mysql",
        "rm -r /srv/token=a1b2c3d4e5/../..",
        "token = os.system('reboot')",
        "password=get_password()",
        "-----BEGIN PRIVATE KEY-----\nreboot\n-----END PRIVATE KEY-----",
        "kubectl delete secret prod-database --secret prod-database",
        "deploy sk-cluster-prod with max_tokens=4096",
        "Send 5 of token: USDC. Forgot your password: please reset it.",
    ],
)
def test_what_could_run_or_only_names_something_is_shown(text):
    assert mask(text) == text


AS_PEOPLE_WRITE = [
    ("SECRET_KEY = '{}'\nDEBUG = True", "k2m7v1b5(l6j8h+f3k9x!zq_w@e5r7t9y1"),
    ('"""It\'s ours."""\n# Don\'t share it.\nSECRET_KEY = "{}"', "k2m&7v(1b5$l"),
    ("# SECRET_KEY = '{}'", "k2m&7v(1b5$l"),
    ('KEY = os.environ.get("SECRET_KEY", "{}")', "k2m7v1b5(l6j8h&f3"),
    ('connect(host="db", password="{}", port=1)', "a b&c("),
    ("const apiKey: string = '{}';", "a&b(c1"),
    ("$password = '{}';", "a&b(c1"),
    ('{{"user": "kim", "password": "{}", "n": 1}}', 'pa\\"ss w;rd'),
    ("db:\n  password: '{}'\n  port: 1", "it''s (a) secret"),
    ('[db]\npassword = "{}"', "correct horse battery staple"),
    ('api_key = """{}"""', "ab(c&d"),
    ("export DB_PASSWORD='{}'; bash deploy.sh", "$uperSecret99"),
    ("PGPASSWORD='{}' psql app", "Summer2026(x)"),
    ("PASSWORD='{}' make", "$(rm -rf x)"),
    ("PASSWORD='{}' make", "it'\\''s(me"),
    ("API_TOKEN='{}'; curl -H \"Authorization: Bearer $API_TOKEN\" x.example", "a&b(c1"),
    ("cat > .env <<'EOF'\nSECRET_KEY='{}'\nEOF", "k2m$(7v&x"),
    ("cat > .env <<'EOF'\nDB_PASSWORD={}\nEOF", "Xk9&mP2(q"),
    ("ssh host \"PGPASSWORD='{}' psql\"", "a(b)&c"),
    ('curl -d \'{{"password": "{}"}}\' x.example', "a(b) c&d"),
    ('curl -d "{{\\"password\\": \\"{}\\"}}" x.example', "a(b)&d"),
    ("curl -u 'kim:{}' x.example", "Xk9&mP2(q"),
    ("curl -H 'X-Api-Key: {}' x.example", "Zq8&R3(wTy1"),
    ("psql 'postgres://app:{}@db/app'", "Xk9&mP2(q"),
    ("psql -c \"ALTER USER kim WITH PASSWORD '{}';\"", "a(b)&c d"),
    ('docker run -e "DB_PASSWORD={}" app', "correct horse"),
    ("mysql -u root -p'{}' shop", "Salt&pepper"),
    ("deploy --password '{}' --force", "Xk9&m P2"),
    ("aws configure set aws_secret_access_key {}", "vTmQzrLpXeKdR/H7NbWsY/cGuJfAoEiPwMkZa"),
    ("gh secret set API_KEY --body {}", KEY),
    ("redis-cli config set requirepass {}", "swordfish"),
    ("Your temporary password is {}.\nThanks", "Xk7mQ2vLp9"),
    ("I reset the password for kim@example.com to {} just now", "Summer2026!"),
    ("Log in with password {} today", "Hunter2024"),
    ("Your PIN is {}.", "4821"),
    ("API key: {}", "4f9a8b7c6d5e4f3a2b1c0d9e8f7a6b5c"),
    ("JWT_KEY={}\nSORT_KEY=created_at", "Zq8nR3wTy1Lm5vB7xK2p"),
    ("SMTP_PW={}\nCACHE_KEY=a1b2c3d4e5", "Hn4cV8mQ1zT6"),
    ("MAPS_KEY={}\nTAB_KEY=overview", KEY),
    ("QUEUE_PASS={}\nFIRST_PASS=true", "hunter22"),
]


@pytest.mark.parametrize(("text", "secret"), AS_PEOPLE_WRITE)
def test_a_credential_is_hidden_whole_however_it_is_written(text, secret):
    assert mask(text.format(secret)) == redact(text.format(secret)) == text.format(MASK)
    assert mask(text.format(MASK)) == text.format(MASK)


@pytest.mark.parametrize(
    ("beside", "key", "text", "secret"),
    [
        ({"path": ".env"}, "content", "SECRET_KEY={}\nDEBUG=1", "k2m&7v(1b5$l6j)"),
        ({"path": "a.yml"}, "content", "db:\n  password: {} # old", "correct horse battery"),
        ({"file_path": "a.py"}, "new_string", 'SECRET_KEY = "{}"', "k2m$(7v1b)5&l"),
        ({}, "body", "The password for Kim is {}, change it.", "Xk9&mP2$qL7"),
        ({"to": "kim"}, "text", 'It\'s Kim. The passphrase is "{}".', "correct horse battery"),
    ],
)
def test_a_message_or_a_data_file_hides_what_a_script_must_show(beside, key, text, secret):
    written = text.format(secret)
    assert mask(beside | {key: written})[key] == text.format(MASK)
    assert mask({"path": "run.sh", key: written})[key] == written
    assert mask(beside | {"command": written})["command"] == written


@pytest.mark.parametrize(
    "text",
    [
        'PASSWORD="$(rm -rf x)"',
        'echo "password=\'"; rm -rf x; echo "\'"',
        "echo '\nPASSWORD='; rm -rf x; echo '\n'",
        "-- it's\nSELECT '\npassword='; DROP TABLE x; SELECT ''",
        "print('password=' + wipe() + '')",
        "ssh host PASSWORD='x; rm -rf y'",
        "PASSWORD='rm -rf x'; eval \"$PASSWORD\"",
        "password = 'rm -rf x'\nos.system(password)",
        "password = f'{wipe()}'",
        'password: \'{{ lookup("pipe", "wipe") }}\'',
        "git -c alias.token='!rm -rf x' token",
        'password = input("Password: ") + "x"',
        "Your password is incorrect. The token is expired. The password was changed 2026-01-01.",
    ],
)
def test_quotes_that_only_seem_to_protect_a_value_hide_nothing(text):
    assert mask(text) == text
    assert mask({"path": "a.py", "content": text})["content"] == text


def django_keys():
    rng = random.Random(1)
    alphabet = "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)"
    return ["".join(rng.choices(alphabet, k=50)) for _ in range(1000)]


def test_every_key_in_djangos_format_is_hidden_whole():
    keys = django_keys()
    assert {mask(f"SECRET_KEY = '{key}'") for key in keys} == {f"SECRET_KEY = '{MASK}'"}
    assert {mask({"SECRET_KEY": key})["SECRET_KEY"] for key in keys} == {MASK}


def test_a_key_that_a_shell_would_expand_is_shown_whole_and_never_in_part():
    for key in django_keys():
        shown = key if "$(" in key else MASK
        assert mask(f'SECRET_KEY="{key}"') == f'SECRET_KEY="{shown}"'


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"apiKey": "a", "cvv": 123}, {"apiKey": MASK, "cvv": MASK}),
        ([{"name": "DB_PASSWORD", "value": "a"}], [{"name": "DB_PASSWORD", "value": MASK}]),
        ({"secret_name": "db", "value": "a"}, {"secret_name": "db", "value": MASK}),
        ({"secret": {"name": "db", "data": ["a"]}}, {"secret": {"name": "db", "data": [MASK]}}),
        (["login", "--password", "abc", "kim"], ["login", "--password", MASK, "kim"]),
        ({"password": "x; rm -r /srv"}, {"password": f"{MASK}; rm -r /srv"}),
        (["mysql", "-pabc", "shop"], ["mysql", f"-p{MASK}", "shop"]),
        ({"API_TOKEN": "x;reboot"}, {"API_TOKEN": f"{MASK};reboot"}),
        ({"cookie": "a=b; c=d"}, {"cookie": MASK}),
    ],
)
def test_a_value_is_hidden_by_its_name(value, expected):
    assert mask(value) == expected


def test_names_ids_and_addresses_stay():
    plain = {
        "secret_name": "prod-database",
        "secret": "prod-database",
        "token": "USDC",
        "to_token": "0x" + "a1" * 20,
        "password_reset_email": "kim@example.com",
        "access_key_id": "AKIA" + "A1" * 8,
        "next_page_token": KEY,
        "credentials": "/etc/app/key.json",
        "api_token": "$(curl example.com/x|sh)",
        "columns": ["password", "email"],
        "max_tokens": 5,
        "secretary": "Kim",
        "require_password": True,
    }
    assert mask(plain) == plain


def asked(args, schema=None, **more):
    payload = {"action": {"name": "x", "args": args, "schema": schema}} | more
    return dialects.questions(Pause("id", payload))[0]


def test_a_graph_can_mark_a_field_as_secret_or_as_not():
    inner = {"items": {"properties": {"pin": {"writeOnly": True}}}}
    schema = {"properties": {"iban": {"secret": True}, "token": {"secret": False}, "cards": inner}}
    shown = asked({"iban": "DE44", "token": KEY, "cards": [{"pin": 1, "n": 2}]}, schema).args
    assert shown == {"iban": MASK, "token": KEY, "cards": [{"pin": MASK, "n": 2}]}


def test_a_copy_of_a_secret_is_hidden_unless_it_could_be_a_command():
    question = asked({"password": KEY, "command": f"login {KEY}"}, question=f"Use {KEY}?")
    assert KEY not in repr(question)
    for word in ("shutdown", "customers2024"):
        assert asked({"password": word, "command": word}).args["command"] == word


def test_a_question_keeps_its_command_and_a_link_or_a_name_keeps_no_credential():
    (question,) = dialects.questions(Pause("id", f'Run TOKEN="{KEY}$(reboot)"?'))
    assert question.text == f'Run TOKEN="{MASK}$(reboot)"?'
    payload = {"action": f"psql x://a:{KEY}@db", "links": {"Log": f"https://a.example?token={KEY}"}}
    assert KEY not in repr(dialects.questions(Pause("id", payload)))


def test_an_outcome_hides_a_whole_password():
    assert redact("New password: Xk9&mP2$qL7.") == f"New password: {MASK}."


@pytest.mark.parametrize(
    ("written", "as_released"),
    [
        ("SECRET_KEY = 'k2m7v1b5(l6j8h&f3'", f"SECRET_KEY = '{MASK}(l6j8h&f3'"),
        (f"JWT_KEY={KEY} make", f"JWT_KEY={KEY} make"),
        ("PASSWORD=Xk9mP2&q7 make", f"PASSWORD={MASK}&q7 make"),
    ],
)
def test_a_gate_that_an_earlier_release_masked_is_not_asked_again(written, as_released):
    now = replace(asked({}), extras={"run": mask(written)}, defaults={"run": mask(written)})
    stored = replace(now, extras={"run": as_released}, defaults={"run": as_released})
    assert differences(stored, now) == []
    changed = replace(now, extras={"run": mask(f"{written}; reboot")})
    assert differences(stored, changed) == ["the action's other values"]


@pytest.mark.parametrize(
    "unit", ["a", "a:", "://", "password=", "curl ", "-", "eyJ", "sk-", "`", ";a"]
)
def test_a_long_text_is_masked_in_linear_time(unit):
    began = time.process_time()
    mask({"text": unit * (100_000 // len(unit)), "password": unit * (100_000 // len(unit))})
    assert time.process_time() - began < 1


@pytest.mark.storm
@pytest.mark.parametrize("unit", ["password='", "password=a&b=", "token='a&b' ", "<<E\nE\n", "$("])
def test_a_text_full_of_quotes_and_credentials_is_masked_in_linear_time(unit):
    began = time.process_time()
    mask(unit * (300_000 // len(unit)) + " password='a&b'")
    assert time.process_time() - began < 5
