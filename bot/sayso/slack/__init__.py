"""Everything that speaks to Slack: `listeners/` takes requests, and `delivery.py` posts."""
