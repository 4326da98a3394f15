"""Runs formatters or linters for one event, and collects what the user should hear of them."""

from __future__ import annotations

import os
import time

from recipes._runtime import Decision, Event, process, state
from recipes._tools.source import Source
from recipes._tools.tool import Tool


class Runner:
    """Keeps every run within `timeout` seconds, and all within `seconds` of the hook's start.

    files, rule: for the log. hung: the tools that timed out, which are not started again.
    """

    def __init__(self, event: Event, timeout: float, seconds: float) -> None:
        self.event = event
        self.files: list[str] = []
        self.rule = ""
        self._timeout = timeout
        self._deadline = event.started + seconds
        self.hung: set[str] = set()
        self._messages: list[str] = []

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def run(
        self, tool: Tool, argv: list[str], stdin: bytes = b"", *, patience: int = 1, cwd: str = ""
    ) -> process.Finished:
        """`patience` multiplies the timeout."""
        if tool.name in self.hung:
            return process.Finished(None)
        timeout = max(min(self._timeout * patience, self._deadline - time.monotonic()), 0.1)
        done = process.run(argv, cwd or tool.cwd, timeout, stdin=stdin, env=tool.env)
        if done.status is None:
            self.hung.add(tool.name)
        return done

    def tell_once(self, text: str, topic: str = "") -> None:
        if state.first_time(self.event.session, topic or text):
            self._messages.append(f"hookgen: {text}")

    def missing(self, tool: Tool, cause: str = "") -> None:
        problem = f"could not start ({cause})" if cause else "is not installed"
        self._tell_of(tool, "missing", problem, tool.remedy)

    def broken(self, tool: Tool, cause: str) -> None:
        self._tell_of(tool, "broken", f"fails ({cause})", "Check its settings and its version.")

    def blames_tool(self, tool: Tool, source: Source, done: process.Finished) -> bool:
        """Whether a failed run shows that the tool is missing, broken or hung. Tells the user."""
        if done.status is None or done.status < 0:
            advice = f"If it needs longer, raise {tool.recipe}.timeout in .claude/hookgen.json."
            self._tell_of(tool, "ended", "timed out or crashed", advice)
            return True
        from recipes._tools import trouble

        command = " ".join([*tool.program, *tool.entry["command"]])
        found = trouble.of(command, done.status, printed(done, source))
        # Claude may have just broken the tool's settings file.
        if not found or os.path.basename(source.path) in found.files:
            return False
        (self.missing if found.kind == trouble.MISSING else self.broken)(tool, found.cause)
        return True

    def decision(self, context: str) -> Decision:
        message = "\n".join(self._messages)
        return Decision(rule=self.rule, context=context, message=message, files=self.files)

    def _tell_of(self, tool: Tool, kind: str, problem: str, advice: str) -> None:
        self.rule = f"{tool.role}-{kind}"
        text = f"{tool.name} {problem}, so files are not {tool.deed}. {advice}"
        self.tell_once(text, f"{self.rule} {tool.name}")


def printed(done: process.Finished, source: Source) -> str:
    """A run's plain output, errors first, with paths from the project's top."""
    from recipes._tools import output

    text = output.plain(done.stderr + b"\n" + done.stdout)
    for name in ("<stdin>", "<standard input>"):
        text = text.replace(name, source.name)
    return text.replace(source.project + os.sep, "")
