"""Runs a project's checks, for `gate` and `background`.

`check` says which are due, `runner` runs those that have not been judged on this `content`, and
`execute` and `output` turn one run into something to tell Claude or the user.
"""
