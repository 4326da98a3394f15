"""Runs formatters or linters for one event, and collects what the user should hear of them."""

from __future__ import annotations

import os
import re
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from recipes._runtime import Decision, Event, process, state
from recipes._tools import output, trouble
from recipes._tools import source as sources
from recipes._tools.source import Source
from recipes._tools.tool import Tool

_COPY_PREFIX = r"\.hookgen-\d+\."


class Run:
    """texts: what the tool made of each text. printed: its plain output, with errors first."""

    def __init__(self, done: process.Finished, texts: dict[Source, bytes], copied_to: str) -> None:
        self.status = done.status
        self.texts = texts
        self._done = done
        self._copied_to = copied_to

    @property
    def printed(self) -> str:
        source = next(iter(self.texts))
        text = output.plain(self._done.stderr + b"\n" + self._done.stdout)
        text = re.sub(_COPY_PREFIX, "", text).replace(self._copied_to, source.chain[-1])
        for name in ("<stdin>", "<standard input>"):
            text = text.replace(name, source.name)
        return text.replace(source.project + os.sep, "")

    @property
    def cause(self) -> str:
        return trouble.cause(self.printed.split("\n")) or f"exit status {self.status}"


class Reported:
    """The files whose syntax error Claude has been told of in this event."""

    def __init__(self, event: Event) -> None:
        self.paths: set[str] = set()


class Runner:
    """Keeps every run within `timeout` seconds, and all within `seconds` of the hook's start.

    files, rule: for the log. hung: the tools that timed out, which are not started again.
    """

    def __init__(self, event: Event, timeout: float, seconds: float) -> None:
        self.event = event
        self.files: list[str] = []
        self.rule = ""
        self.hung: set[str] = set()
        self._timeout = timeout
        self._deadline = event.started + seconds
        self._messages: list[str] = []

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def run(self, tool: Tool, texts: dict[Source, bytes]) -> Run:
        """Run the tool as if each file held its text. The real files are not touched."""
        first = next(iter(texts))
        top = first.chain[-1]
        if tool.entry.input == "stdin":
            done = self._start(tool, [first.path], tool.cwd, texts[first])
            return Run(done, {first: done.stdout}, top)
        with _exit_after_cleanup(), ExitStack() as cleanup:
            # A likeness is made of links, which Windows seldom allows.
            if tool.entry.input == "likeness" and os.name == "posix":
                from recipes._tools import likeness

                by_path = {source.path: text for source, text in texts.items()}
                tree = cleanup.enter_context(likeness.holding(top, by_path, [*tool.entry.signs]))
                copies, cwd, top = [*map(tree.path, by_path)], tree.path(tool.cwd), tree.root
            else:
                copies = [_copy_beside(source, text, cleanup) for source, text in texts.items()]
                cwd = tool.cwd
            done = self._start(tool, copies, cwd)
            return Run(done, dict(zip(texts, map(sources.read, copies))), top)

    def run_on_file(self, tool: Tool, source: Source) -> Run:
        """Run a tool that only reads on the real file."""
        stdin = source.content if tool.entry.input == "stdin" else b""
        done = self._start(tool, [source.path], tool.cwd, stdin)
        return Run(done, {source: source.content}, source.chain[-1])

    def tell_once(self, text: str, topic: str = "") -> None:
        if state.first_time(self.event.session, topic or text):
            self._messages.append(f"hookgen: {text}")

    def missing(self, tool: Tool, cause: str = "") -> None:
        problem = f"could not start ({cause})" if cause else "is not installed"
        self._tell_of(tool, "missing", problem, tool.remedy)

    def broken(self, tool: Tool, cause: str) -> None:
        self._tell_of(tool, "broken", f"fails ({cause})", "Check its settings and its version.")

    def blames_tool(self, tool: Tool, run: Run) -> bool:
        """If a failed run shows that the tool is missing, broken or hung, tell the user."""
        if run.status is None or run.status < 0:
            advice = f"If it needs longer, raise {tool.recipe}.timeout in .claude/hookgen.json."
            self._tell_of(tool, "ended", "timed out or crashed", advice)
            return True
        found = trouble.of(" ".join([*tool.program, *tool.entry.command]), run.status, run.printed)
        # Claude may have just broken the tool's settings file.
        if not found or any(map(tool.is_set_up_by, run.texts)):
            return False
        (self.missing if found.kind == trouble.MISSING else self.broken)(tool, found.cause)
        return True

    def decision(self, context: str) -> Decision:
        message = "\n".join(self._messages)
        return Decision(rule=self.rule, context=context, message=message, files=self.files)

    def _start(
        self, tool: Tool, files: list[str], cwd: str, stdin: bytes = b""
    ) -> process.Finished:
        if tool.name in self.hung:
            return process.Finished(None)
        timeout = max(min(self._timeout * tool.patience, self._deadline - time.monotonic()), 0.1)
        done = process.run(tool.argv(files, cwd), cwd, timeout, stdin=stdin, env=tool.env)
        if done.status is None:
            self.hung.add(tool.name)
        return done

    def _tell_of(self, tool: Tool, kind: str, problem: str, advice: str) -> None:
        self.rule = f"{tool.role}-{kind}"
        text = f"{tool.name} {problem}, so files are not {tool.deed}. {advice}"
        self.tell_once(text, f"{self.rule} {tool.name}")


def _copy_beside(source: Source, text: bytes, cleanup: ExitStack) -> str:
    folder, name = os.path.split(source.path)
    copy = os.path.join(folder, f".hookgen-{os.getpid()}.{name}")
    with open(copy, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        cleanup.callback(state.remove, copy)
        file.write(text)
    return copy


@contextmanager
def _exit_after_cleanup() -> Iterator[None]:
    """If the agent ends the hook, as after Esc, stop the tool and remove its copies first."""
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        os._exit(128 + signal.SIGTERM)
    finally:
        signal.signal(signal.SIGTERM, handler)
