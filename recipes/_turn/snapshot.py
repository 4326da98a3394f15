"""The earlier name of `listing`."""

from recipes._turn.listing import marked, prefix, take, uncommitted, within

__all__ = ["marked", "prefix", "take", "uncommitted", "within"]
