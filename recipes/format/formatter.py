"""A formatter, and the ways to run one."""

from __future__ import annotations

import os
import re

from recipes._runtime import Json, process
from recipes._tools import signs
from recipes._tools.runner import Runner
from recipes._tools.source import Source, read
from recipes._tools.tool import Tool

# How firmly the project has chosen a formatter for a kind of file.
CHOSEN = "chosen"  # It has settings for it, or runs it.
LIKELY = "likely"  # It only has the tool.
CAPABLE = "capable"  # It has the tool for its code, and the tool can format such files too.
USUAL = "usual"  # Nothing shows the tool, which is the language's usual one.
DISPUTED = "disputed"  # It also has settings for a rival.
# How many times the timeout a formatter gets that waits for Stop.
SLOW_START_FACTOR = 4


class Formatter(Tool):
    """basis: one of the constants above.

    filter: the command that turns stdin into stdout. Empty if the tool only works in place.
    """

    recipe, role, deed = "format", "formatter", "formatted"

    def __init__(self, name: str, entry: Json, basis: str, folder: str, source: Source) -> None:
        super().__init__(name, entry, folder, source)
        self.basis = basis
        self.is_optional = basis == USUAL
        waits = entry.get("at_stop", False)
        self.at_stop = bool(
            signs.nearest(source.chain, waits) if isinstance(waits, dict) else waits
        )
        self.in_place = bool(entry.get("in_place"))
        self.filter: list[str] = entry.get("filter", []) if self.in_place else entry["command"]
        self.takes_many = self.in_place and not any("{file}" in word for word in entry["command"])
        self._patience = SLOW_START_FACTOR if self.at_stop else 1

    def filtered(self, runner: Runner, path: str, content: bytes) -> process.Finished:
        """What the formatter makes of a text, as if `path` held it. Nothing is written."""
        done = runner.run(self, self.argv(self.filter, [path]), content, patience=self._patience)
        # Some tools print nothing for a file that their settings exclude.
        done.stdout = done.stdout or (content if done.status == 0 else b"")
        return done

    def run_in_place(self, runner: Runner, paths: list[str]) -> process.Finished:
        done = runner.run(self, self.argv(self.entry["command"], paths), patience=self._patience)
        # `remarks` matches the output of a run that did its work and still exits with 1.
        remarks = self.entry.get("remarks")
        if done.status == 1 and remarks and re.search(remarks, done.text):
            done.status = 0
        return done

    def rehearse(self, runner: Runner, path: str, content: bytes) -> tuple[bool, bytes | None]:
        """Run on a temporary file of the same name: whether that worked, and what it then held."""
        import tempfile

        with tempfile.TemporaryDirectory() as scratch:
            copy = os.path.join(scratch, os.path.basename(path))
            with open(copy, "wb") as file:
                file.write(content)
            return self.run_in_place(runner, [copy]).status == 0, read(copy)

    def fails_on_nothing(self, runner: Runner, path: str) -> bool:
        """Whether it fails on an empty text too, and so is itself broken."""
        if self.filter:
            return self.filtered(runner, path, b"\n").status != 0
        return not self.rehearse(runner, path, b"")[0]
