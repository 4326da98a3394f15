"""Runs a project's checks and judges what they say, for `gate` and `background`.

`work` holds the agent's changes, and `check` says which checks they call for. `runner` has
`execute` run those, and `outcome` read the output. When one fails, `baseline` runs it on a
`tree_copy` without the changes, to tell new failures from old. `report` words the verdict.
"""
