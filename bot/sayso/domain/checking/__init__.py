"""What `sayso check` works out from a graph's edges and source, without running any of it."""
