"""Finds why a hook would not work. `examination` runs the checks on what `setup` has read."""
