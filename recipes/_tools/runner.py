"""Runs formatters or linters for one event, and collects the warnings for the user."""

from __future__ import annotations

import os
import re
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._languages.signs import read
from recipes._runtime import Decision, Event, Options, process, state
from recipes._runtime.git import known
from recipes._runtime.text import plain
from recipes._tools.source import Source
from recipes._tools.tool import Tool

# A formatter that waits for Stop starts slowly, so its timeout is multiplied by this.
SLOW_START_FACTOR = 4
# How much of a tool's output Claude gets.
MAX_FILES = 5
MAX_WIDTH = 200


class Run:
    """One run of a tool. `texts` are its results, and `top` is the tree that it worked in."""

    def __init__(self, done: process.Finished, texts: dict[Source, bytes], top: str) -> None:
        self.status = done.status
        self.texts = texts
        self._output = done.stderr + b"\n" + done.stdout
        self._top = top

    @property
    def printed(self) -> str:
        """The plain output, errors first, with the real files' names in place of the copies'."""
        source = next(iter(self.texts))
        text = re.sub(r"\.hookgen-\d+\.", "", plain(self._output))
        text = text.replace("<stdin>", source.name).replace("<standard input>", source.name)
        return text.replace(self._top, source.chain[-1]).replace(source.project + os.sep, "")


class Reported:
    """The files whose syntax error `format` reported in this event, which `lint` then skips."""

    def __init__(self, event: Event) -> None:
        self.paths: set[str] = set()


class Runner:
    """Keeps each run within the option `timeout`, and all within `seconds` of the hook's start."""

    # For messages: the recipe, what it calls its tools, and what they do to a file.
    recipe = role = deed = ""

    def __init__(self, event: Event, options: Options, seconds: float = 0) -> None:
        self.event = event
        self.options = options
        self.journal = event.shared(Journal)
        self.answer = Decision()
        self._deadline = event.started + seconds
        self._hung: set[str] = set()

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def text_before(self, change: Change) -> bytes | None:
        """Return the file's text before the change: empty for a new file, and None if unknown."""
        if not change.before.exists:
            return b""
        text = self.journal.read(change.before, change.path, change.calls[0].top)
        # If the start of an edit was not recorded, only git can tell a new file from an old one.
        return b"" if text is None and not known.is_committed(change.file) else text

    def whole_change(self, change: Change) -> Change | None:
        """Return the conversation's whole change to the file, if it began before `change`."""
        for whole in self.journal.unaccepted():
            if whole.file == change.file and whole.before != change.before:
                return whole
        return None

    def run(self, tool: Tool, texts: dict[Source, bytes], *, on_real_file: bool = False) -> Run:
        """Run the tool as if each file held its text. Only a linter may get the real file."""
        first = next(iter(texts))
        top = first.chain[-1]
        if tool.entry.input == "stdin" or on_real_file:
            stdin = texts[first] if tool.entry.input == "stdin" else b""
            done = self._start(tool, [first.path], tool.cwd, stdin)
            return Run(done, {first: done.stdout}, top)
        with _exit_after_cleanup(), ExitStack() as cleanup:
            # A likeness of the tree is made of symbolic links, which Windows seldom allows.
            if tool.entry.input == "likeness" and os.name == "posix":
                from recipes._tools import likeness

                by_path = {source.path: text for source, text in texts.items()}
                tree = cleanup.enter_context(likeness.holding(top, by_path, [*tool.entry.signs]))
                copies = [tree.path(path) for path in by_path]
                cwd, top = tree.path(tool.cwd), tree.root
            else:
                copies = [_copy_beside(source, text, cleanup) for source, text in texts.items()]
                cwd = tool.cwd
            done = self._start(tool, copies, cwd, b"")
            return Run(done, dict(zip(texts, map(read, copies))), top)

    def remedy(self, tool: Tool) -> str:
        if tool.entry.install:
            return f"To install it: {tool.entry.install}"
        return f"Install it, or change {self.recipe}.{self.role}s in .claude/hookgen.json."

    def tell_once(self, text: str, topic: str = "") -> None:
        if state.first_time(self.event.session, topic or text):
            self.answer.message = f"{self.answer.message}\nhookgen: {text}".lstrip()

    def tell_missing(self, tool: Tool, problem: str = "is not installed") -> None:
        self._tell_of(tool, "missing", problem, self.remedy(tool))

    def tell_broken(self, tool: Tool, run: Run, cause: str = "") -> None:
        from recipes._tools import trouble

        cause = cause or trouble.cause(run.printed.split("\n")) or f"exit status {run.status}"
        self._tell_of(tool, "broken", f"fails ({cause})", "Check its settings and its version.")

    def blames_tool(self, tool: Tool, run: Run) -> bool:
        """Return True, and warn the user, if `run` shows that the tool is missing or broken."""
        from recipes._tools import trouble

        if run.status is None or run.status < 0:
            advice = f"If it needs longer, raise {self.recipe}.timeout in .claude/hookgen.json."
            self._tell_of(tool, "ended", "timed out or crashed", advice)
            return True
        found = trouble.of(" ".join([*tool.program, *tool.entry.command]), run.status, run.printed)
        # Claude may have just broken the tool's settings file.
        if not found or any(map(tool.is_set_up_by, run.texts)):
            return False
        if found.kind == trouble.MISSING:
            self.tell_missing(tool, f"could not start ({found.cause})")
        else:
            self.tell_broken(tool, run, found.cause)
        return True

    def _start(self, tool: Tool, files: list[str], cwd: str, stdin: bytes) -> process.Finished:
        if tool.name in self._hung:
            return process.Finished(None)
        timeout = self.options["timeout"] * (SLOW_START_FACTOR if tool.at_stop else 1)
        timeout = max(min(timeout, self._deadline - time.monotonic()), 0.1)
        done = process.run(tool.argv(files, cwd), cwd, timeout, stdin=stdin, env=tool.env)
        if done.status is None:
            self._hung.add(tool.name)
        return done

    def _tell_of(self, tool: Tool, kind: str, problem: str, advice: str) -> None:
        self.answer.rule = f"{self.role}-{kind}"
        text = f"{tool.name} {problem}, so files are not {self.deed}. {advice}"
        self.tell_once(text, f"{self.answer.rule} {tool.name}")


def _copy_beside(source: Source, text: bytes, cleanup: ExitStack) -> str:
    folder, name = os.path.split(source.path)
    copy = os.path.join(folder, f".hookgen-{os.getpid()}.{name}")
    with open(copy, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        cleanup.callback(state.remove, copy)
        file.write(text)
    return copy


@contextmanager
def _exit_after_cleanup() -> Iterator[None]:
    """If a signal ends the hook, as after Esc, stop the tool and remove its copies first."""
    before = [signal.signal(number, signal.default_int_handler) for number in process.ENDING]
    try:
        yield
    except KeyboardInterrupt:
        os._exit(128 + signal.SIGTERM)
    finally:
        for number, handler in zip(process.ENDING, before):
            signal.signal(number, handler)
