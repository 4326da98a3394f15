"""For each agent: its events, its settings file, its wiring and its marketplace."""
