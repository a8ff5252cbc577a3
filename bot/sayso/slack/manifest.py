"""`manifest.yml`, which is the one list of the scopes that Sayso needs."""

from importlib.resources import files
from typing import Any

import yaml


def read_manifest() -> dict[str, Any]:
    return yaml.safe_load(files("sayso").joinpath("manifest.yml").read_bytes())  # type: ignore[no-any-return]
