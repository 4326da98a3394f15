"""Tells the findings that an edit introduced from those that the file already had."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recipes import _turn
from recipes._runtime import state
from recipes._runtime.facts import File
from recipes._tools import source as sources
from recipes._tools.runner import Runner
from recipes._tools.source import Source
from recipes.lint.linter import Finding, Linter

KEPT_TEXTS = 4


def introduced(
    found: list[Finding], linter: Linter, runner: Runner, source: Source, file: File
) -> list[Finding]:
    """Those of the file's findings that it did not have before the call."""
    history = _History(linter, runner, source)
    old: list[Finding] = []
    for earlier in history.earlier(file) if found else ():
        old += earlier
        # A syntax error hides the other faults, so an older text is asked too.
        if not any(finding.is_fatal for finding in earlier):
            break
    history.add(found)
    return unmatched(found, old)


class _History:
    """The findings in a file's last few texts of this turn, which spare the linter a second run."""

    def __init__(self, linter: Linter, runner: Runner, source: Source) -> None:
        self._linter = linter
        self._runner = runner
        self._source = source
        self._file = state.path(runner.event.session, f"lint-{state.key(linter.name, source.path)}")
        self._turn = _turn.began(runner.event)
        turn, texts = state.read(self._file) or (None, {})
        self._texts: dict[str, list[list[str]]] = texts if turn == self._turn else {}

    def earlier(self, file: File) -> Iterator[list[Finding]]:
        """The findings of ever older texts: before the call, the last edit's, the turn's first."""
        last = list(self._texts.values())[-1:]
        if (found := self._of(sources.text_before(file))) is not None:
            yield found
        yield from map(_loaded, last)
        first = _turn.text_before(self._runner.event, file.path)
        text = (self._source.committed() or b"") if first is None else first.encode()
        yield self._of(text) or []

    def add(self, found: list[Finding]) -> None:
        if self._keep(self._source.content, found):
            texts = dict(list(self._texts.items())[-KEPT_TEXTS:])
            state.write(self._file, [self._turn, texts])

    def _of(self, text: bytes | None) -> list[Finding] | None:
        if text is None:
            return None
        if _name(text) in self._texts:
            return _loaded(self._texts[_name(text)])
        found = self._linter.findings_in(text, self._runner, self._source)
        if found is not None:
            self._keep(text, found)
        return found

    def _keep(self, text: bytes, found: list[Finding]) -> bool:
        parses = not any(finding.is_fatal for finding in found)
        if parses:
            self._texts.pop(_name(text), None)
            self._texts[_name(text)] = [[finding.key, finding.code] for finding in found]
        return parses


def _name(text: bytes) -> str:
    return state.key(text.replace(b"\r\n", b"\n").decode("latin-1"))


def _loaded(stored: list[list[str]]) -> list[Finding]:
    return [Finding(key, code, is_fatal=False) for key, code in stored]


def unmatched(found: list[Finding], old: list[Finding]) -> list[Finding]:
    """Each old finding accounts for one of its kind: on the same code first, then on similar code.

    Line numbers play no part, since edits and formatters move lines.
    """
    left: dict[str, list[set[str]]] = {}
    for finding in old:
        left.setdefault(finding.key, []).append(_words(finding))
    for is_match in (set.__eq__, _is_similar):
        rest = []
        for finding in found:
            words, candidates = _words(finding), left.get(finding.key, [])
            match = next((one for one in candidates if is_match(words, one)), None)
            if match is None:
                rest.append(finding)
            else:
                candidates.remove(match)
        found = rest
    return found


def _words(finding: Finding) -> set[str]:
    return set(re.findall(r"\w+", finding.code))


def _is_similar(one: set[str], other: set[str]) -> bool:
    """True of a line that was edited, and of a part of one that a formatter has split."""
    return 2 * len(one & other) >= min(len(one), len(other))
