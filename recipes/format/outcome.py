"""Collects what happened, and words it: a file's faults for Claude, a tool's for the user."""

from __future__ import annotations

import os
import re

from recipes._runtime import Decision, Event, process, state
from recipes.format.formatter import Formatter
from recipes.format.source import Source

MAX_LINES = 6
MAX_WIDTH = 200
MAX_FILES = 5
# What a launcher or a version manager says when the tool behind it is absent.
_ABSENT = (
    r"(?i)is not installed|command not found|no version is set|no default toolchain"
    r"|could not choose a version|could not find gem|in locally installed gems|tool restore"
    r"|cannot find (?:module|package)|no module named|offline mode|error resolving plugin"
)


class Outcome:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.files: list[str] = []
        self.rule = ""
        self._faults: list[str] = []
        self._messages: list[str] = []

    def tell_once(self, text: str) -> None:
        if state.first_time(self.event.session, text):
            self._messages.append(f"hookgen: {text}")

    def missing(self, formatter: Formatter, detail: str = "") -> None:
        self.rule = "formatter-missing"
        problem = f"could not start ({detail})" if detail else "is not installed"
        self.tell_once(
            f"{formatter.name} {problem}, so files are left unformatted. {remedy(formatter)}"
        )

    def tool_failed(self, formatter: Formatter, source: Source, done: process.Finished) -> bool:
        """Tell the user if the fault lies with the tool, and say whether it does."""
        if done.status is None or done.status < 0:
            self.rule = "formatter-ended"
            self.tell_once(
                f"{formatter.name} timed out or crashed, so a file is left unformatted. "
                "If it needs longer, raise format.timeout in .claude/hookgen.json."
            )
            return True
        first_line = "".join(_useful_lines(done, source)[:1])
        if done.status in (126, 127) or re.search(_ABSENT, first_line):
            self.missing(formatter, first_line)
            return True
        return False

    def file_failed(self, formatter: Formatter, source: Source, done: process.Finished) -> None:
        self.rule = "cannot-format"
        heading = f"{formatter.name} could not format {source.name} (exit status {done.status}):"
        self._faults.append("\n".join([heading, *_useful_lines(done, source)[:MAX_LINES]]))

    def decision(self) -> Decision:
        # Context at Stop sends Claude back to work, which format does once a turn at most.
        faults = [] if self.event.payload.get("stop_hook_active") else self._faults[:MAX_FILES]
        message = "\n".join(self._messages)
        return Decision(
            rule=self.rule, context="\n".join(faults), message=message, files=self.files
        )


def remedy(formatter: Formatter) -> str:
    if "install" in formatter.entry:
        return f"To install it: {formatter.entry['install']}"
    return "Install it, or change format.formatters in .claude/hookgen.json."


def _useful_lines(done: process.Finished, source: Source) -> list[str]:
    text = (done.stderr.strip() or done.stdout)[:20_000].decode("utf-8", "replace")
    text = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f]|━+", "", text)
    text = re.sub(r"<stdin>|<standard input>", lambda _: source.name, text)
    text = text.replace(source.project + os.sep, "")
    return [line.rstrip()[:MAX_WIDTH] for line in text.split("\n") if line.strip()]
