"""Runs a project's checks and judges what they say, for `gate` and `background`.

`work` holds the agent's changes, and `check` says which checks they call for. `runner` has
`execute` run those. The rest is loaded only for a failure: `outcome` reads the output, `baseline`
runs the check on a `tree_copy` without the changes, and `report` writes the messages.
"""
