"""Reads `manifest.yml`, which is the one list of the scopes that Sayso needs."""

from importlib.resources import files

import yaml

from sayso.domain.values import JsonObject


def read_manifest() -> JsonObject:
    source = files("sayso").joinpath("manifest.yml").read_bytes()
    manifest: JsonObject = yaml.safe_load(source)
    return manifest
