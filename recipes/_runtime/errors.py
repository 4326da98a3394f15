"""The failures that hooks explain in a message, with no traceback."""


class BadInput(Exception):
    """Something the user can fix. The text, which names the file and the cause, goes to them."""
