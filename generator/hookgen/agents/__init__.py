"""For each agent: its events, its settings file, and the handlers that go in it."""
