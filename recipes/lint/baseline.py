"""Tells the findings that an edit introduced from those that the file already had."""

from __future__ import annotations

from recipes._checks.findings import Finding, unmatched
from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._tools import history
from recipes._tools.runner import Runner
from recipes._tools.source import Source
from recipes.lint.linter import Linter


def introduced(linter: Linter, runner: Runner, source: Source, change: Change) -> list[Finding]:
    """Return the findings that the file did not have before the change, if that can be learnt."""
    journal = runner.event.shared(Journal)

    def before(change: Change) -> list[Finding] | None:
        text = history.text_before(journal, change)
        return None if text is None else linter.findings_in(text, runner, source)

    found = linter.findings(runner, source)
    old = before(change) if found else None
    if old is None:
        return []
    # A syntax error hides the other faults, so an older text is linted too.
    if any(finding.is_fatal for finding in old) and (
        whole := history.reaching_back(journal, change)
    ):
        old += before(whole) or []
    return unmatched(found, old)
