"""Runs a linter on a file, or on a text that the file once held, and reads its findings."""

from __future__ import annotations

import os
import re

from recipes._checks import findings
from recipes._checks.findings import Finding
from recipes._tools import trouble
from recipes._tools.runner import Run, Runner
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


class Linter(Tool):
    recipe, role, deed = "lint", "linter", "linted"

    def findings(self, runner: Runner, source: Source) -> list[Finding]:
        """Return the findings in the file as it is. If the linter fails, tell the user."""
        run = runner.run_on_file(self, source)
        found = self._read(run, source, source.content)
        if found is None and not runner.blames_tool(self, run):
            runner.broken(
                self, trouble.cause(run.printed.split("\n")) or f"exit status {run.status}"
            )
        return found or []

    def findings_in(self, text: bytes, runner: Runner, source: Source) -> list[Finding] | None:
        """Return the findings that the file would have with this text. None if the linter fails."""
        return self._read(runner.run(self, {source: text}), source, text) if text.strip() else []

    def _read(self, run: Run, source: Source, text: bytes) -> list[Finding] | None:
        output = _with_plain_path(run.printed, os.path.basename(source.path))
        found = [item for item in findings.parse(output) if item.file == _FILE and item.line]
        has_worked = found or run.status == 0 or re.search(self.entry.remarks, output)
        if run.status is None or not has_worked:
            return None
        lines = dict(enumerate(text.decode("utf-8", "replace").split("\n"), 1))
        for finding in found:
            finding.code = lines.get(finding.line, "")[:MAX_WIDTH]
            finding.is_fatal = bool(re.search(self.entry.unparsed, finding.text))
            finding.message = " ".join(finding.message.replace(" [*]", "").split())
            if finding.rule not in finding.message:
                finding.message += f" ({finding.rule})"
            # An edit can move a number such as a line's length, and the fault stays the same.
            finding.key = re.sub(r"\b\d+\b", "#", finding.message)
        return [item for item in found if not re.search(_UNUSED, re.sub(_QUOTED, "", item.message))]


def _with_plain_path(output: str, name: str) -> str:
    """Replace the file's path, however it is spelled, by one that cannot confuse the parser."""
    for_github = name.replace("%", "%25").replace(",", "%2C")
    names = f"{re.escape(name)}|{re.escape(for_github)}"
    path = rf"(?m)(^ *(?:--> )?|,file=)(?:[^:\n]|:[/\\])*?(?:{names})(?=[:,(]|$)"
    return re.sub(path, rf"\1{_FILE}", output)
