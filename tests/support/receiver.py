"""Stands in, on loopback, for the address of an HTTP hook or a webhook."""

from contextlib import contextmanager

from hookgen.live.model import ScriptedModel


@contextmanager
def listening():
    """A URL, and the headers and body of each post to it."""
    with ScriptedModel() as server:
        yield server.hook_url, server.posts
