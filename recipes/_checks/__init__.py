"""Runs a project's checks and judges what they say, for `gate` and `background`.

`check` says which are due, and `steps` turns one into commands. `execute` runs those against the
right files, with the help of `python` and `node`, and `outcome` reads their output. `runner`
compares that with the repository's `memory`, to tell what the turn's `work` broke. `report` words
the verdict.
"""
