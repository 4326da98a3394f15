"""House rules: what a team lists under `guard.rules`."""
