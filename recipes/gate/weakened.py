"""Notices when a turn made a check easier to pass, which only the user can accept."""

from __future__ import annotations

import os
import re

from recipes._checks.check import Check
from recipes._checks.work import MAX_READ_FILES, Work
from recipes._runtime import Decision, patterns, state
from recipes._runtime.text import listed

_TEST_FILE = r"(?i)(?:^|[/._-])(?:tests?|specs?|conftest)[/._-]|(?-i:Tests?)\.\w+$|\.(?:rs|bats)$"
_TEST = (
    r"(?m)^\s*(?:(?:async )?def test|func Test|(?:it|test)(?:\.\w+)?[ (]\s*['\"`]|x(?:it|test)\b"
    r"|#\[(?:\w+::)?test\b|@[Tt]est\b|\[(?:Fact|Theory|Test)|(?:public )?func(?:tion)? test)"
)
_SKIP = (
    r"\b(?:mark|pytest|unittest)\.(?:skip|xfail|importorskip)|@skip|skipTest\(|expectedFailure"
    r"|\b(?:it|test|describe)\.(?:skip|todo|only|fails|failing|fixme)|\bx(?:it|test|describe)\b"
    r"|\bt\.(?:Skip|skip)|#\[(?:ignore|should_panic)|@(?:Disabled|Ignore)\b|\b(?:Skip =|skip:)"
    r"|markTestSkipped|XCTSkip|collect_ignore|(?m:^\s*(?:skip|pending)\b(?! *=))"
)
_IGNORE = (
    r"(?i)\b(?:noqa|nosec|nolint|(?:type|pyright|ty|pyrefly|mypy): ?ignore|pragma: no cover"
    r"|(?:pylint|rubocop|swiftlint|standard): ?disable|shellcheck disable|fmt: (?:off|skip)"
    r"|(?:es|ox|style)lint-disable|(?:biome|prettier|deno-lint|phpstan)-ignore)"
    r"|@ts-(?:ignore|expect-error|nocheck)|#!?\[allow\(|@Suppress|#pragma warning disable"
)
_PROSE = ["*.md", "*.rst", "*.txt"]
_SETTINGS = (
    "ruff.toml .ruff.toml .flake8 mypy.ini .mypy.ini pytest.ini pytest.toml pyrightconfig.json "
    "ty.toml pyrefly.toml .pylintrc .coveragerc tsconfig*.json eslint.config.* .eslintrc* "
    ".eslintignore biome.json* .oxlintrc* jest.config.* vitest.config.* .golangci.* *clippy.toml "
    ".rubocop*.yml .standard.yml .rspec phpstan*.neon* phpunit*.xml* .shellcheckrc .swiftlint.yml "
    ".pre-commit-config.yaml **/.claude/hookgen*.json"
)
# These hold much else, so only their lines about checks count.
_SHARED = "pyproject.toml setup.cfg tox.ini Cargo.toml package.json [Mm]akefile [Jj]ustfile"
_CHECK_WORD = r"(?i)test|lint|ruff|flake8|mypy|pyright|pyrefly|\bty\b|coverage|jest|\btsc\b|check"


def told(work: Work, checks: list[Check], got_past: bool) -> Decision:
    """An old test that stops running is always told, and the rest when a failure has gone."""
    found, tests_gained = [], 0
    for path in _candidates(work.paths, got_past):
        before, now = work.texts(path)
        is_test = re.search(_TEST_FILE, path)
        gained = _gain(_TEST, before, now) if is_test else 0
        tests_gained += gained
        if is_test and (before or got_past) and _gain(_SKIP, before, now) > 0:
            found.append((path, "a test skipped or marked as expected to fail"))
        elif gained < 0:
            found.append((path, "a test deleted"))
        elif got_past and _gain(_IGNORE, before, now) > 0:
            found.append((path, "an ignore comment added"))
        elif got_past and _settings(path, before, checks) != _settings(path, now, checks):
            found.append((path, "lint or test settings changed"))
    # Tests that only moved to another file are all still there.
    if tests_gained >= 0 and not got_past:
        found = [(path, how) for path, how in found if how != "a test deleted"]
    if not found or not state.first_time(work.event.session, f"weakened {work.since} {found}"):
        return Decision()
    names = listed([f"{path} ({how})" for path, how in found])
    message = f"hookgen: this turn may have weakened a check: {names}. Look it over."
    return Decision(rule="check-weakened", message=message)


def _candidates(paths: list[str], got_past: bool) -> list[str]:
    """Reading a file's old text starts git, so an ordinary turn reads its tests alone."""
    code = [path for path in paths if not patterns.matches(_PROSE, path)]
    tests = [path for path in code if re.search(_TEST_FILE, path)]
    return list(dict.fromkeys([*tests, *code] if got_past else tests))[:MAX_READ_FILES]


def _gain(expression: str, before: str, now: str) -> int:
    return len(re.findall(expression, now)) - len(re.findall(expression, before))


def _settings(path: str, text: str, checks: list[Check]) -> list[str]:
    """The lines of a file that configure a check."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if not patterns.matches(_SHARED.split(), os.path.basename(path)):
        is_settings = patterns.matches(_SETTINGS.split(), path)
        return lines if is_settings or any(one.is_set_by(path) for one in checks) else []
    if not path.endswith((".toml", ".cfg", ".ini")):
        is_a_dependency = re.compile(r'"[^"]+": *"[~^>\d]').match
        return [one for one in lines if re.search(_CHECK_WORD, one) and not is_a_dependency(one)]
    sections = re.split(r"(?m)^(?=\[)", "\n".join(lines) + "\n")
    return [one for one in sections if re.search(_CHECK_WORD, one.partition("\n")[0])]
