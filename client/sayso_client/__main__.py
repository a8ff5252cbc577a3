"""Runs the `sayso-client` script as `python -m sayso_client`."""

import sys

from sayso_client._cli import main

sys.exit(main())
