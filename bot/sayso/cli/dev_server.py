"""Runs `sayso dev`: the real bot, pointed at a sandbox Slack that is served on the same port.

It lets someone try Sayso with no Slack app and no settings. A graph's module can add to the trial
with `SAYSO_SAMPLES`, which are inputs to start runs from, and with a `sayso_extension` object. That
object's `sample_rule` is a rule to show, and its `sandbox_notice` says that the graph only
simulates its actions here.
"""

import logging
import os
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import langsmith
from pydantic import ValidationError

from sayso import serving
from sayso.app import Setup
from sayso.cli import server
from sayso.cli.environment import DEV_CHANNEL, DEV_FOLDER, prepare_environment
from sayso.cli.project import check_secrets, load_project
from sayso.domain.durations import count
from sayso.domain.rules import EVERYONE, Policy, Rule
from sayso.errors import Conflict, SaysoError
from sayso.logs import configure_logs
from sayso.rules_loading import load_policy
from sayso.runners import kinds
from sayso.runners.hosted.graphs import HostedGraph
from sayso.sandbox import BotLink, Sandbox, Workspace
from sayso.service.start import submit_run
from sayso.settings import BotSettings, load_settings
from sayso.slack.manifest import read_manifest
from sayso.store.database import Database
from sayso.store.opening import only_server, open_database

_LOOPBACK_FOR_ANY_ADDRESS = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def dev(specs: list[str], host: str, port: int, *, rate_limits: bool = True) -> None:
    """Serves the bot and the sandbox until stopped. `specs` are the values of `--graph`."""
    prepare_environment(dev=True)
    configure_logs(logging.WARNING)
    listener = serving.listen(host, port)
    url = _url(host, listener.getsockname()[1])
    settings = _sandbox_settings(url)
    graphs, policy = load_project(settings, specs)
    check_secrets(settings, policy)
    has_simulated_graph = bool(_from_extensions(graphs, "sandbox_notice"))
    if has_simulated_graph:
        langsmith.configure(enabled=False)  # tracing would send the graph's input to LangSmith
    policy = _with_sample_rules(policy, graphs)
    database = open_database(settings.database_url, kinds.KINDS)

    def on_ready() -> None:
        _submit_samples(database, graphs)
        _print_address(url, settings)

    def read_policy() -> Policy:
        return _with_sample_rules(load_policy(settings, graphs), graphs)

    def on_reloaded(reloaded: Policy) -> None:
        # The sandbox gains any channel, user or group that the new rules name.
        sandbox.state.workspace.include(_ids_in(reloaded))
        print(f"Reloaded {settings.rules_file}: {count(len(reloaded.rules), 'rule')}.", flush=True)

    with only_server(database):
        setup = Setup(
            settings,
            graphs,
            policy,
            database,
            read_policy,
            watches_rules=True,
            on_reloaded=on_reloaded,
        )
        sandbox = _make_sandbox(url, setup)
        if not rate_limits:
            sandbox.api.limits = None
        server.run(setup, listener, other_app=sandbox.app, on_ready=on_ready)


def _print_address(url: str, settings: BotSettings) -> None:
    if os.environ.get("SAYSO_API_TOKEN", "").strip():
        token_part = "  # and your own SAYSO_API_TOKEN"
    else:
        token_part = f" SAYSO_API_TOKEN={settings.api_token}"
    print(
        f"Sayso's sandbox is at {url}  (Ctrl+C stops it)\n"
        f"For `sayso ask` and other programs:\n  export SAYSO_URL={url}{token_part}",
        flush=True,
    )


def _url(host: str, port: int) -> str:
    """Returns the URL at which this machine reaches a server that listens on this address."""
    host = _LOOPBACK_FOR_ANY_ADDRESS.get(host, host)
    if ":" in host:
        return f"http://[{host}]:{port}"
    return f"http://{host}:{port}"


def _sandbox_settings(url: str) -> BotSettings:
    """Returns settings that point at the sandbox, whatever `.env` says of Slack.

    The real Slack variables stay in the environment, where graphs may use them.
    """
    settings = load_settings(
        BotSettings,
        SLACK_API_URL=f"{url}/sandbox/api/",
        SLACK_BOT_TOKEN=Sandbox.bot_token,
        SLACK_APP_TOKEN=Sandbox.app_token,
        channel=DEV_CHANNEL,
        approvers=EVERYONE,
    )
    return settings.model_copy(update={"api_token": settings.api_token or _saved_token()})


def _saved_token() -> str:
    """Returns an API token that is kept in a file, so that it still works after a restart."""
    file = DEV_FOLDER / "token"
    if not file.exists():
        DEV_FOLDER.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)
        file.write_text(secrets.token_hex(16))
    return file.read_text()


def _make_sandbox(url: str, setup: Setup) -> Sandbox:
    settings = setup.settings
    manifest = read_manifest()
    manifest["features"]["slash_commands"][0]["command"] = settings.command
    workspace = Workspace.sample()
    workspace.include([*_ids_in(setup.policy), settings.digest_channel or ""])
    return Sandbox(
        url=url,
        manifest=manifest,
        workspace=workspace,
        state_file=DEV_FOLDER / "slack.jsonl",
        bot=BotLink(
            api_url=f"{url}/v1",
            api_token=settings.api_token or "",
            graphs=list(setup.runners),
            takes_tickets=bool(setup.intake and setup.intake.takes_tickets),
            notice=_notice(setup),
        ),
    )


def _ids_in(policy: Policy) -> list[str]:
    """Returns the channels, users and groups that the rules name."""
    ids = []
    for rule in policy.rules:
        ids += [rule.channel, *rule.approvers, *rule.escalate_to]
    return ids


def _from_extensions(graphs: Mapping[str, HostedGraph], attribute: str) -> dict[str, Any]:
    """Returns the attribute's value by graph, for the graphs whose extension sets it."""
    by_graph = {}
    for name, hosted in graphs.items():
        extension = getattr(hosted.module, "sayso_extension", None)
        value = getattr(extension, attribute, None)
        if value:
            by_graph[name] = value
    return by_graph


def _notice(setup: Setup) -> str:
    """Returns the sandbox's banner, which says whether the graphs' actions are real."""
    notices = _from_extensions(setup.graphs, "sandbox_notice")
    real = [name for name in setup.runners if name not in notices]
    if real:
        return f"Only Slack is simulated: whatever {', '.join(real)} does, it does for real."
    return " ".join(dict.fromkeys(notices.values()))


def _with_sample_rules(policy: Policy, graphs: Mapping[str, HostedGraph]) -> Policy:
    """Gives a policy with no rules each graph's sample rule, so that a newcomer sees one work."""
    if policy.rules:
        return policy
    inherited = {"channel": policy.default.channel, "approvers": policy.default.approvers}
    rules = []
    for name, keys in _from_extensions(graphs, "sample_rule").items():
        try:
            rules.append(Rule.model_validate({**inherited, **keys, "graph": name}))
        except ValidationError as error:
            raise SaysoError(f"Graph {name}: its sample_rule is wrong. {error}") from error
    return replace(policy, rules=tuple(rules))


def _submit_samples(database: Database, graphs: Mapping[str, HostedGraph]) -> None:
    """Starts a run for each input in a graph's `SAYSO_SAMPLES` that has not been seen before.

    The runs start one at a time and in reverse, so that the first sample's card is posted last, and
    is in view at the bottom of the channel.
    """
    for name, hosted in graphs.items():
        samples = getattr(hosted.module, "SAYSO_SAMPLES", {})
        for thread_id, sample in reversed(samples.items()):
            with suppress(Conflict):  # the sample was changed while its run waits
                submit_run(database, name, sample, runner=hosted.runner, thread_id=thread_id)
            _wait_for_pause(database, thread_id)


def _wait_for_pause(database: Database, thread_id: str) -> None:
    """Waits about a second at most for the run to pause or end."""
    for _ in range(50):
        with database.read() as reader:
            status = reader.run(thread_id).status
        if status not in ("queued", "running"):
            return
        time.sleep(0.02)
