"""A time limit on Python code, a regular expression included. For the main thread only.

with limit.seconds(2):
    re.search(pattern, text)
"""

from __future__ import annotations

import signal
import sys
import time

_deadlines: list[float] = []


class TooSlow(BaseException):
    """Not an Exception, so that the code that is being timed does not swallow it."""


class seconds:
    """Raises TooSlow in the block once the time is up. Limits may be nested."""

    def __init__(self, allowed: float) -> None:
        self._allowed = allowed

    def __enter__(self) -> None:
        self._handler = signal.signal(_SIGNAL, _interrupt)
        _deadlines.append(time.monotonic() + self._allowed)
        _arm()

    def __exit__(self, *error: object) -> None:
        _deadlines.pop()
        _arm()
        signal.signal(_SIGNAL, self._handler)


def _interrupt(number: int, frame: object) -> None:
    raise TooSlow("it ran out of time")


def _arm() -> None:
    _set_timer(max(min(_deadlines) - time.monotonic(), 0.001) if _deadlines else 0)


if sys.platform == "win32":
    import ctypes

    _SIGNAL = signal.SIGINT
    _timer = ctypes.c_void_p()

    def _set_timer(delay: float) -> None:
        # Windows has no alarm signal, and no Python thread runs during a regular expression.
        kernel = ctypes.windll.kernel32
        if _timer:
            kernel.DeleteTimerQueueTimer(None, _timer, None)
            _timer.value = None
        if delay:
            ring = ctypes.pythonapi.PyErr_SetInterrupt
            kernel.CreateTimerQueueTimer(
                ctypes.byref(_timer), None, ring, None, int(delay * 1000), 0, 0
            )

else:
    _SIGNAL = signal.SIGALRM

    def _set_timer(delay: float) -> None:
        signal.setitimer(signal.ITIMER_REAL, delay)
