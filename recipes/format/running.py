"""Starts formatters. Whatever one does, a file ends up formatted or as it was."""

from __future__ import annotations

import re
import time

from recipes._runtime import process
from recipes.format.formatter import Formatter
from recipes.format.source import Source, overwrite, read

# Version managers and launchers would otherwise fetch what they lack.
_QUIET_AND_OFFLINE = {
    "NO_COLOR": "1",
    "CHECKPOINT_DISABLE": "1",
    "COREPACK_ENABLE_NETWORK": "0",
    "DENO_NO_UPDATE_CHECK": "1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "GOPROXY": "off",
    "HEX_OFFLINE": "1",
    "MISE_AUTO_INSTALL": "false",
    "RUSTUP_AUTO_INSTALL": "0",
}
SLOW_START_FACTOR = 4


class Runner:
    """Keeps every run within `timeout` seconds, and all of them within `deadline`."""

    def __init__(self, timeout: float, deadline: float) -> None:
        self.timeout = timeout
        self.deadline = deadline
        self._hung: set[str] = set()

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    def filtered(self, formatter: Formatter, path: str, content: bytes) -> process.Finished:
        """What the formatter makes of a text, as if `path` held it. Nothing is written."""
        done = self._run(formatter, formatter.argv(formatter.filter, [path]), content)
        # Some tools print nothing for a file that their settings exclude.
        done.stdout = done.stdout or (content if done.status == 0 else b"")
        return done

    def rewrite(self, formatter: Formatter, sources: list[Source]) -> process.Finished:
        if formatter.in_place:
            return self._in_place(formatter, sources)
        (source,) = sources
        done = self.filtered(formatter, source.path, source.content)
        if done.status == 0 and read(source.path) == source.content:
            overwrite(source.path, done.stdout)
        return done

    def _in_place(self, formatter: Formatter, sources: list[Source]) -> process.Finished:
        argv = formatter.argv(formatter.entry["command"], [source.path for source in sources])
        done = self._run(formatter, argv, b"")
        remarks = formatter.entry.get("remarks")
        if done.status == 1 and remarks and re.search(remarks, done.text):
            done.status = 0
        for source in sources:
            if done.status != 0 or not read(source.path):
                overwrite(source.path, source.content)
        return done

    def _run(self, formatter: Formatter, argv: list[str], stdin: bytes) -> process.Finished:
        if formatter.name in self._hung:
            return process.Finished(None)
        timeout = self.timeout * (SLOW_START_FACTOR if formatter.at_stop else 1)
        timeout = max(min(timeout, self.deadline - time.monotonic()), 0.1)
        env = {**_QUIET_AND_OFFLINE, **formatter.entry.get("env", {})}
        env["PATH"] = formatter.search_path
        done = process.run(argv, formatter.cwd, timeout, stdin=stdin, env=env)
        if done.status is None:
            self._hung.add(formatter.name)
        return done
