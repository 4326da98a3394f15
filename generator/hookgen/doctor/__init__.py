"""Finds why a hook would not work: `setup` reads what the client would, and checks judge it."""
