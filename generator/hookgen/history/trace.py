"""Runs someone else's hook between a start and an end record. It runs per event: import little."""

import errno
import os
import signal
import sys
import time
from contextlib import suppress
from typing import NoReturn

from hookgen import process
from hookgen.history import traced
from hookgen.history.streams import Input, Output
from recipes._runtime import log
from recipes._runtime.command_hooks import json_object

_FORWARDED = ("SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")


def trace(command: list[str], name: str = "") -> NoReturn:
    """End this process as the command ends, having handed on all that it read and wrote."""
    stdin = Input()
    payload = json_object(stdin.so_far())
    name = name or traced.name(command)
    run = log.RunRecord(traced.event_name(payload))
    run.start(**traced.start(payload, name))
    began = time.monotonic()
    try:
        child = _start(command)
    except OSError as error:
        # The statuses that a shell gives, neither of which blocks Claude.
        status = 127 if error.errno == errno.ENOENT else 126
        outcome = {"decision": "error", "error": f"cannot start: {error.strerror}"}
        with suppress(OSError):
            os.write(2, os.fsencode(f"hookgen trace: {command[0]}: {error.strerror}\n"))
    else:
        status, stdout, stderr = _see_through(child, stdin)
        outcome = {"decision": traced.decision(payload, status, stdout)}
        if outcome["decision"] in ("error", "killed"):
            arguments = [word for word in command[1:] if os.path.split(word)[1] != name]
            outcome["error"] = traced.cause(status, stderr, stdin.so_far(), arguments)
    run.end(outcome["decision"], [{"recipe": name, "ms": log.since(began), **outcome}])
    _exit_as(status)


def _start(command: list[str]) -> process.Child:
    pipe = process.PIPE
    try:
        return process.start(command, stdin=pipe, stdout=pipe, stderr=pipe, close_fds=False)
    except OSError as error:
        if error.errno != errno.ENOEXEC or sys.platform == "win32":
            raise
    # The client's shell would run a script that has no #! line.
    return _start(["/bin/sh", "-c", '"$@"', "sh", *command])


def _see_through(child: process.Child, stdin: Input) -> tuple[int, bytes, bytes]:
    assert child.stdin and child.stdout and child.stderr
    for number in (getattr(signal, name) for name in _FORWARDED if hasattr(signal, name)):
        signal.signal(number, lambda received, _: child.send_signal(received))
    stdin.feed(child.stdin)
    stdout, stderr = Output(child.stdout, 1), Output(child.stderr, 2)
    status = child.wait()
    ended = time.monotonic()
    return status, stdout.finish(ended), stderr.finish(ended)


def _exit_as(status: int) -> NoReturn:
    if status < 0:
        # SIGKILL has no handler to reset.
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    # A thread may still be waiting on stdin, and nothing is buffered.
    os._exit(status if status >= 0 else 128 - status)
