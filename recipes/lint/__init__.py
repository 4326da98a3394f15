"""Runs the project's linter on each edited file, and tells Claude what the edit introduced."""

from __future__ import annotations

import os
import re

from recipes._checks import findings
from recipes._checks.findings import Finding
from recipes._journal.change import Change
from recipes._languages import TABLES
from recipes._runtime import Decision, Event, Options, patterns
from recipes._runtime.git import merging
from recipes._tools import source as sources
from recipes._tools import tool as tools
from recipes._tools.runner import MAX_FILES, MAX_WIDTH, Reported, Run, Runner
from recipes._tools.source import Source
from recipes._tools.tool import Tool

# The handler's timeout is 60 seconds.
SECONDS = 55
MAX_FINDINGS = 8
# Findings about unused imports and names are dropped, since the next edit may use them. Code that
# a message quotes is removed first, so that a variable called `unused` does not match.
_QUOTED = r"`[^`]*`|'[^']*'|\"[^\"]*\""
_UNUSED = (
    r"(?i)\A(?!.*(?:redefin|expression|noqa|directive|label))"
    r".*(?:unused|(?:never|not) (?:used|read|invoked)|useless.?assign)"
)
_FILE = "linted.file"


def run(event: Event, options: Options) -> Decision:
    linting = Linting(event, options, SECONDS)
    reports = []
    for change in linting.journal.call_changes() if event.written else []:
        if not change.ignored and not linting.is_out_of_time and (report := linting.of(change)):
            reports.append(report)
            linting.answer.rule = "findings"
    linting.answer.context = "\n".join(reports[:MAX_FILES])
    return linting.answer


def choose(source: Source, options: Options) -> Tool | None:
    language = source.language()
    table = {}
    for name, entry in TABLES.linters.items():
        is_for_language = language and entry.language == language
        takes_file = is_for_language or patterns.matches(entry.files, source.name)
        if takes_file and (name in options["slow"] or not entry.slow):
            table[name] = entry
    if tool := tools.choose(source, options["linters"], table):
        return tool
    # shellcheck needs no settings, so the only sign of it is a language that `init` was given.
    # That list does not describe a submodule, or a repository that a plugin happens to run in.
    config = source.event.config
    is_own_project = config.scope in ("project", "local") and source.project in source.chain
    for entry in table.values():
        if entry.usual and is_own_project and language in config.get("languages", []):
            tool = Tool(entry, source.project, source)
            return tool if tool.program else None
    return None


class Linting(Runner):
    recipe, role, deed = "lint", "linter", "linted"

    def of(self, change: Change) -> str:
        """Return the report for Claude, which is empty if the change brought no finding."""
        source = sources.of(change.file, self.event, self.options["exclude"])
        if not source or source.path in self.event.shared(Reported).paths:
            return ""
        tool = choose(source, self.options)
        if not tool or not source.load():
            return ""
        if not tool.program:
            self.tell_missing(tool)
            return ""
        self.answer.files.append(source.path)
        new = self._introduced(tool, source, change)
        if not new or merging.among([source.path]):
            return ""
        lines = [f"{source.name}:{finding.line}: {finding.message[:MAX_WIDTH]}" for finding in new]
        if len(new) > MAX_FINDINGS:
            lines[MAX_FINDINGS:] = [f"... and {len(new) - MAX_FINDINGS} more"]
        return "\n".join([f"{tool.name} reports these since the edit:", *lines])

    def _introduced(self, tool: Tool, source: Source, change: Change) -> list[Finding]:
        """Return the findings that the file did not have before the change, if that is known."""
        run = self.run(tool, {source: source.content}, on_real_file=True)
        found = _read(tool, run, source, source.content)
        if found is None and not self.blames_tool(tool, run):
            self.tell_broken(tool, run)
        if not found or (old := self._findings_before(tool, source, change)) is None:
            return []
        # A syntax error hides the other faults, so an older text is linted too.
        if any(finding.is_fatal for finding in old) and (whole := self.whole_change(change)):
            old += self._findings_before(tool, source, whole) or []
        return findings.unmatched(found, old)

    def _findings_before(self, tool: Tool, source: Source, change: Change) -> list[Finding] | None:
        text = self.text_before(change)
        if text is None:
            return None
        return _read(tool, self.run(tool, {source: text}), source, text) if text.strip() else []


def _read(tool: Tool, run: Run, source: Source, text: bytes) -> list[Finding] | None:
    """Return the findings in a run on `text`, or None if the linter itself failed."""
    output = _with_plain_path(run.printed, os.path.basename(source.path))
    found = [item for item in findings.parse(output) if item.file == _FILE and item.line]
    has_worked = found or run.status == 0 or re.search(tool.entry.remarks, output)
    if run.status is None or not has_worked:
        return None
    lines = dict(enumerate(text.decode("utf-8", "replace").split("\n"), 1))
    for finding in found:
        finding.code = lines.get(finding.line, "")[:MAX_WIDTH]
        finding.is_fatal = bool(re.search(tool.entry.unparsed, finding.text))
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
