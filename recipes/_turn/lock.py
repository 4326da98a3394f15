"""The earlier place of `_runtime.lock`."""

from recipes._runtime.lock import hold

__all__ = ["hold"]
