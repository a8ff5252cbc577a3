#!/bin/sh
# A deploy that waits for a yes. Start `sayso dev`, paste the export line that it prints, and run:
#
#     examples/deploy.sh 2.0
#
# It exits with the deploy's own status, with 1 if there was no yes, and with 2 on an error.
set -eu
version=${1:?usage: deploy.sh VERSION}

# The command after `--` is shown on the card. Put your own in place of `echo`.
exec sayso ask "Deploy $version to production?" \
  --action deploy --arg "version=$version" --timeout 4h \
  -- echo "Deployed $version."
