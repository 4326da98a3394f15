"""Runs a formatter on files. A file's fault is told to Claude, and a tool's to the user."""

from __future__ import annotations

import os
import re

from recipes._runtime import Decision
from recipes._runtime.process import Finished
from recipes._tools import source as sources
from recipes._tools.runner import Runner, printed
from recipes._tools.source import Source
from recipes.format import style, writing
from recipes.format.formatter import CAPABLE, CHOSEN, Formatter

MAX_LINES = 6
MAX_WIDTH = 200
MAX_FILES = 5


class Rewriter:
    def __init__(self, runner: Runner, skip_unformatted: bool) -> None:
        self._runner = runner
        self._skip_unformatted = skip_unformatted
        self._faults: list[str] = []

    def format(
        self, formatter: Formatter, batch: list[Source], before: bytes | None = None
    ) -> None:
        """`before` is the text that the edit replaced; without it, the committed text counts."""
        if not formatter.program:
            self._runner.missing(formatter)
            return
        self._runner.files += [source.path for source in batch]
        welcome = [source for source in batch if self._is_welcome(formatter, source, before)]
        self._rewrite(formatter, welcome, before)

    def decision(self) -> Decision:
        # Context at Stop sends Claude back to work, which format does once a turn at most.
        faults = [] if self._runner.event.sent_back else self._faults[:MAX_FILES]
        return self._runner.decision("\n".join(faults))

    def _is_welcome(self, formatter: Formatter, source: Source, before: bytes | None) -> bool:
        if style.project_differs(formatter, source, self._runner):
            self._runner.rule = "other-style"
            return False
        asks = self._skip_unformatted and formatter.filter
        if asks and style.was_unformatted(formatter, source, before, self._runner):
            self._runner.rule = "was-unformatted"
            return False
        return True

    def _rewrite(self, formatter: Formatter, batch: list[Source], before: bytes | None) -> None:
        batch = [source for source in batch if source.load()]
        if not batch:
            return
        if formatter.in_place:
            done = formatter.run_in_place(self._runner, [source.path for source in batch])
            for source in batch:
                self._repair(formatter, source, done.status == 0)
                if done.status == 0:
                    self._spare_old_code(formatter, source, before)
        else:
            (source,) = batch
            done = formatter.filtered(self._runner, source.path, source.content)
            if done.status == 0 and done.stdout != source.content:
                if formatter.basis == CAPABLE and style.file_differs(source, before, done.stdout):
                    self._runner.rule = "other-style"
                else:
                    writing.replace(source.path, source.content, done.stdout)
        if done.status == 0 or self._runner.blames_tool(formatter, batch[0], done):
            return
        if len(batch) == 1:
            self._report(formatter, batch[0], done)
        else:
            # Halving finds the broken file in a few runs, and formats the others.
            for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                self._rewrite(formatter, half, before)

    def _spare_old_code(self, formatter: Formatter, source: Source, before: bytes | None) -> None:
        """Undo a run in place that changed lines which the edit had not."""
        if formatter.filter or (formatter.basis == CHOSEN and not self._skip_unformatted):
            return
        now = sources.read(source.path) or b""
        # Any change beyond layout may be the user's, saved while the formatter ran.
        is_formatters = style.differ_in_layout_only(now, source.content)
        if is_formatters and style.old_lines_changed(source, before, now):
            writing.replace(source.path, now, source.content)
            self._runner.rule = "was-unformatted"

    def _repair(self, formatter: Formatter, source: Source, succeeded: bool) -> None:
        """Undo the damage of a run in place, but only what the formatter also does to a copy.

        Any other change may be the user's, who saved or deleted the file meanwhile.
        """
        now = sources.read(source.path)
        if now and (succeeded or style.differ_in_layout_only(now, source.content)):
            return
        self._runner.hung.discard(formatter.name)
        works, result = formatter.rehearse(self._runner, source.path, source.content)
        if works and result and now:
            return
        if result == now and writing.replace(source.path, now, source.content):
            return
        copy = writing.keep_copy(self._runner.event.session, source.path, source.content)
        self._runner.tell_once(
            f"{source.name} was {'changed' if now else 'emptied or deleted'} while "
            f"{formatter.name} ran, and is left so."
            + (copy and f" If that was not you, its earlier text is in {copy}")
        )

    def _report(self, formatter: Formatter, source: Source, done: Finished) -> None:
        from recipes._tools import trouble

        text = printed(done, source).replace("━", "")
        lines = [line.rstrip()[:MAX_WIDTH] for line in text.split("\n") if line.strip()]
        name = os.path.basename(source.path)
        is_named = re.search(rf"{re.escape(name)}[:(] ?\d", text) or name in trouble.settings(text)
        if not is_named and formatter.fails_on_nothing(self._runner, source.path):
            self._runner.broken(formatter, trouble.cause(lines) or f"exit status {done.status}")
        elif not self._never_parsed(formatter, source):
            self._runner.rule = "cannot-format"
            heading = f"{formatter.name} could not format {source.name}"
            self._faults.append(
                "\n".join([f"{heading} (exit status {done.status}):", *lines[:MAX_LINES]])
            )

    def _never_parsed(self, formatter: Formatter, source: Source) -> bool:
        """A template or a fixture that was committed like that is no reason to prolong the turn."""
        old = source.committed() if self._runner.event.name == "Stop" and formatter.filter else None
        return bool(old and formatter.filtered(self._runner, source.path, old).status != 0)
