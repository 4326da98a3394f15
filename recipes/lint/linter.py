"""Runs a linter on a file, or on a text that the file once held, and reads its findings."""

from __future__ import annotations

import os
import re

from recipes._runtime.process import Finished
from recipes._tools.runner import Runner, printed
from recipes._tools.source import Source
from recipes._tools.tool import Tool

MAX_WIDTH = 200
# The next edit may use an import or a name. Quoted code is no part of the wording.
_QUOTED = r"`[^`]*`|'[^']*'|\"[^\"]*\""
_UNUSED = (
    r"(?i)\A(?!.*(?:redefin|expression|noqa|directive|label))"
    r".*(?:unused|(?:never|not) (?:used|read|invoked)|useless.?assign)"
)
_FILE = "linted.file"


class Finding:
    """key: the rule and the message, without numbers that move. code: the line that it points at.

    is_fatal: the text does not parse, so its other faults are hidden.
    """

    def __init__(
        self, key: str, code: str, is_fatal: bool, line: int = 0, message: str = ""
    ) -> None:
        self.key = key
        self.code = code
        self.is_fatal = is_fatal
        self.line = line
        self.message = message


class Linter(Tool):
    recipe, role, deed = "lint", "linter", "linted"

    def findings(self, runner: Runner, source: Source) -> list[Finding] | None:
        """The findings in the file as it is. None if the linter failed, which the user is told."""
        done = self._run(runner, source.path, source.content)
        found = self._read(done, source, source.content)
        if found is None and not runner.blames_tool(self, source, done):
            from recipes._tools import trouble

            cause = trouble.cause(printed(done, source).split("\n"))
            runner.broken(self, cause or f"exit status {done.status}")
        return found

    def findings_in(self, text: bytes, runner: Runner, source: Source) -> list[Finding] | None:
        """The findings that the file would have with this text. None if that cannot be learnt."""
        if not text.strip():
            return []
        if self.entry.get("stdin"):
            return self._read(self._run(runner, source.path, text), source, text)
        from recipes._tools import likeness

        try:
            with likeness.holding(source.chain[-1], {source.path: text}, []) as copy:
                done = self._run(runner, copy.path(source.path), text, copy.path(self.cwd))
        except OSError:
            return None
        return self._read(done, source, text)

    def _run(self, runner: Runner, path: str, text: bytes, cwd: str = "") -> Finished:
        argv = self.argv(self.entry["command"], [path])
        return runner.run(self, argv, text if self.entry.get("stdin") else b"", cwd=cwd)

    def _read(self, done: Finished, source: Source, text: bytes) -> list[Finding] | None:
        if done.status == 0 and not done.stdout.strip():
            return []
        from recipes._checks import findings

        output = _with_plain_path(printed(done, source), os.path.basename(source.path))
        found = [one for one in findings.parse(output) if one.file == _FILE and one.line]
        # `remarks` matches the output of a run that has nothing to report and still fails.
        if (
            not found
            and done.status != 0
            and not re.search(self.entry.get("remarks", "(?!)"), output)
        ):
            return None
        lines = text.decode("utf-8", "replace").split("\n")
        kept = []
        for one in found:
            message = " ".join(one.message.replace(" [*]", "").split())
            message += "" if one.rule in message else f" ({one.rule})"
            if not re.search(_UNUSED, re.sub(_QUOTED, "", message)):
                is_fatal = bool(
                    re.search(self.entry.get("unparsed", "(?i)syntax.?error"), one.text)
                )
                code = "".join(lines[one.line - 1 : one.line])[:MAX_WIDTH]
                key = re.sub(r"\b\d+\b", "#", message)
                kept.append(Finding(key, code, is_fatal, one.line, message[:MAX_WIDTH]))
        return kept


def _with_plain_path(output: str, name: str) -> str:
    """The file's path replaced by one that cannot confuse the parser, however it was spelled."""
    for_github = name.replace("%", "%25").replace(",", "%2C")
    names = f"{re.escape(name)}|{re.escape(for_github)}"
    path = rf"(?m)(^ *(?:--> )?|,file=)(?:[^:\n]|:[/\\])*?(?:{names})(?=[:,(]|$)"
    return re.sub(path, rf"\1{_FILE}", output)
