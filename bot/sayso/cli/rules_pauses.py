"""Runs `sayso rules pause` and `sayso rules resume`.

Pausing a rule that approves or rejects by itself sends its gates (the requests for approval that it
matches) to people as cards in Slack, with no change to the rules file. The pause is stored in the
database, so every replica follows it at once. Both commands raise NotFound for an unknown name.
"""

from sayso.cli.environment import command_database, command_settings
from sayso.cli.rules_check import read_policy
from sayso.service import rule_pauses


def pause(name: str, *, dev: bool) -> None:
    policy = read_policy(command_settings(dev=dev))
    if rule_pauses.pause(command_database(dev=dev), policy, name):
        print("The rule is paused. Its gates get cards until you resume it.")
    else:
        print("The rule was paused already.")


def resume(name: str, *, dev: bool) -> None:
    policy = read_policy(command_settings(dev=dev))
    if rule_pauses.resume(command_database(dev=dev), policy, name):
        print("The rule decides new gates again. Those that have cards still wait for people.")
    else:
        print("The rule was not paused.")
