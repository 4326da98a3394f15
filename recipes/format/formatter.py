"""A formatter, as a function from texts to texts."""

from __future__ import annotations

import re

from recipes._tools.runner import Run, Runner
from recipes._tools.source import Source
from recipes._tools.tables import Entry
from recipes._tools.tool import Tool

# How many times the timeout a formatter gets that waits for Stop.
SLOW_START_FACTOR = 4


class Formatter(Tool):
    """is_certain: the project has settings for it or runs it, and this file is of its main type."""

    recipe, role, deed = "format", "formatter", "formatted"

    def __init__(self, entry: Entry, folder: str, source: Source, is_certain: bool = True) -> None:
        super().__init__(entry, folder, source)
        self.is_certain = is_certain
        self.at_stop = entry.at_stop or bool(source.find(entry.at_stop_if))
        self.patience = SLOW_START_FACTOR if self.at_stop else 1
        self.takes_many = entry.input != "stdin" and "{file}" not in " ".join(entry.command)

    def apply(self, runner: Runner, texts: dict[Source, bytes]) -> dict[Source, bytes | Run]:
        """Return each text formatted, or the run that rejected it. Nothing is written.

        A text is left out if the formatter itself failed, of which the user is told.
        """
        if not texts:
            return {}
        if len(texts) == 1 or self.takes_many:
            run = runner.run(self, texts)
            if run.status == 0 or (run.status == 1 and re.search(self.entry.remarks, run.printed)):
                return {file: self._result(file, texts[file], run.texts[file]) for file in texts}
            if runner.blames_tool(self, run):
                return {}
            if len(texts) == 1:
                return dict.fromkeys(texts, run)
        # Halving finds a broken file in a few runs, and formats the others.
        pairs, half = list(texts.items()), len(texts) // 2
        return self.apply(runner, dict(pairs[:half])) | self.apply(runner, dict(pairs[half:]))

    def _result(self, source: Source, text: bytes, formatted: bytes) -> bytes:
        # Some tools print nothing for a file that their settings exclude.
        if not formatted:
            return text
        ending = _line_end(text)
        if _line_end(formatted) == ending or source.find(self.entry.line_ends):
            return formatted
        return formatted.replace(b"\r\n", b"\n").replace(b"\n", ending)


def _line_end(text: bytes) -> bytes:
    """Return the line end that most lines have."""
    return b"\r\n" if 2 * text.count(b"\r\n") > text.count(b"\n") else b"\n"
