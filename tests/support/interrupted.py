"""Runs hookgen, and stops it just before its Nth change to a file under HOME.

Usage: interrupted.py kill|interrupt|count N ARGUMENT...
"""

import os
import signal
import sys

from hookgen.__main__ import main

how, limit = sys.argv[1], int(sys.argv[2])
changes = 0


def watch(event, arguments):
    global changes
    if event in ("os.rename", "os.remove", "os.rmdir"):
        path = os.fsdecode(arguments[0])
        if path.startswith(os.environ["HOME"]) and os.path.lexists(path):
            changes += 1
            if how == "count":
                print(f"change {path}", file=sys.stderr)
            elif changes == limit:
                os.kill(os.getpid(), signal.SIGKILL if how == "kill" else signal.SIGINT)


# A job that a shell put in the background starts with SIGINT ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(watch)
del sys.argv[1:3]
main()
