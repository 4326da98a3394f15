"""Gets a decision from a forked process, which may crash or hang without harm to this one."""

from __future__ import annotations

import json
import os
import sys

from recipes._runtime import limit
from recipes._runtime.decision import Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SIGKILL = 9


def call(work: Callable[[], Decision], seconds: float) -> Decision:
    reading, writing = os.pipe()
    sys.stdout.flush()
    pid = os.fork()
    if pid == 0:
        try:
            answer = json.dumps(vars(work()))
            sys.stdout.flush()
            sys.stderr.flush()
            with open(writing, "w", encoding="ascii") as stream:
                print(answer, file=stream)
        finally:
            os._exit(0)
    os.close(writing)
    try:
        # One line and not all of it: a process that `work` left running may hold the pipe open.
        with open(reading, "rb") as pipe, limit.seconds(seconds):
            line = pipe.readline()
    finally:
        os.kill(pid, _SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if not line:
        raise ChildProcessError(f"its process ended with status {status}")
    decision = Decision()
    vars(decision).update(json.loads(line))
    return decision
