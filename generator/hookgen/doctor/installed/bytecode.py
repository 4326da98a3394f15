"""Cached bytecode that Python cannot load, or would load whatever the source says."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from hookgen.doctor.findings import Finding, Level, Place
from hookgen.doctor.installed import interpreter
from hookgen.doctor.installed.copy import Copy

# Only the hooks' Python knows the format. It runs no file, and parses only one that is stamped with
# the time of its source, which a file from a clone is not.
_LIST_BROKEN = """
import glob, marshal, os, sys
from importlib.util import MAGIC_NUMBER, cache_from_source
for source in glob.glob(glob.escape(sys.argv[1]) + "/recipes/**/*.py", recursive=True):
    try:
        with open(cache_from_source(source), "rb") as file:
            header = file.read(16)
            stamp = (int(os.stat(source).st_mtime) & 0xFFFFFFFF).to_bytes(4, "little")
            if header[:5] == MAGIC_NUMBER + b"\\1":
                raise ValueError("it is never compared with its source")
            if len(header) == 16 and header[:12] == MAGIC_NUMBER + bytes(4) + stamp:
                marshal.load(file)
    except (EOFError, ValueError, TypeError):
        sys.stdout.buffer.write(os.fsencode(cache_from_source(source)) + b"\\0")
    except OSError:
        pass
"""


def check(copy: Copy) -> Iterator[Finding]:
    python = interpreter.find(copy)
    if python is None:
        return
    argv = [python.executable, "-I", "-S", "-c", _LIST_BROKEN, str(copy.folder)]
    listed = subprocess.run(argv, input=b"", capture_output=True, check=False).stdout
    if broken := os.fsdecode(listed).split("\0")[:-1]:
        # The launcher replaces a truncated file when it meets one; a handler with `args` fails.
        level: Level = "error" if any("args" in one.handler for one in copy.hooks) else "warning"
        problem = "This cached bytecode is truncated, or was not made from the source beside it."
        problem += f" So are {len(broken) - 1} more files." * (len(broken) > 1)
        fix = "Run: hookgen doctor --fix" if copy.installation else "Delete its folder."
        yield Finding(level, "file-damaged", Place(Path(broken[0])), problem, fix)
