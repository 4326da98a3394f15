"""Runs a linter on a file, or on a text that the file once held, and reads its findings."""

from __future__ import annotations

import os
import re

from recipes._checks import findings
from recipes._checks.findings import Finding
from recipes._journal.change import Change
from recipes._tools import history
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

    def introduced(self, runner: Runner, source: Source, change: Change) -> list[Finding]:
        """Return the findings that the file did not have before the change, if that is known."""
        run = runner.run_on_file(self, source)
        found = self._read(run, source, source.content)
        if found is None and not runner.blames_tool(self, run):
            runner.broken(self, run.cause)
        if not found or (old := self._findings_before(change, runner, source)) is None:
            return []
        # A syntax error hides the other faults, so an older text is linted too.
        is_broken = any(finding.is_fatal for finding in old)
        if is_broken and (whole := history.reaching_back(runner.event, change)):
            old += self._findings_before(whole, runner, source) or []
        return findings.unmatched(found, old)

    def _findings_before(
        self, change: Change, runner: Runner, source: Source
    ) -> list[Finding] | None:
        text = history.text_before(runner.event, change)
        if text is None:
            return None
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
