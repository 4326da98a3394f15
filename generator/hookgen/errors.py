"""The failures that the command line explains in a message, with no traceback."""


class HookgenError(Exception):
    """A problem that the message names, with what to do about it."""

    status = 1


class UsageError(HookgenError):
    """The command was given something that it does not take."""

    status = 2
