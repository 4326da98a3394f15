"""Notices when a turn made a check easier to pass, which only the user can accept."""

from __future__ import annotations

import os
import re

from recipes._checks.check import SOURCE, Check, is_prose, is_test, text_of
from recipes._checks.work import Work
from recipes._runtime import Decision, patterns, state
from recipes._runtime.text import decode, listed

MAX_READ_FILES = 50
SKIPPED, DELETED, EXPECTED, IGNORED, SETTINGS = range(5)
_WORDS = {
    SKIPPED: "a test skipped or marked as expected to fail",
    DELETED: "a test deleted",
    EXPECTED: "a failing test's expected value rewritten",
    IGNORED: "an ignore comment added",
    SETTINGS: "lint or test settings changed",
}
_TEST = (
    r"(?m)^[ \t]*(?:(?:async )?def test|func Test|(?:it|test)(?:\.\w+(?:\(.*?\))?)?[ (]\s*['\"`]"
    r"|x(?:it|test)\b"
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
_NAME = r"""(?:def|func|fn|function|void|fun) +(\w+)|['"`](.+?)['"`]"""
_ASSERTION = r"(?i)assert|expect|\bwant\b|should|\bt\.(?:is|deepEqual)\b|\brequire\."
_LITERAL = r""""[^"]*"|'[^']*'|-?\b\d[\d._]*|\b(?i:true|false|none|null|nil)\b"""
# A comparison that ends in the value which it expects.
_EXPECTATION = rf"(== |\bto\w+\(|(?i:equal\w*|eq!|\.is)\(.*\), )(?:{_LITERAL})(?=\)?;?$)"
_SETTINGS = (
    "ruff.toml .ruff.toml .flake8 mypy.ini .mypy.ini pytest.ini pytest.toml pyrightconfig.json "
    "ty.toml pyrefly.toml .pylintrc .coveragerc tsconfig*.json eslint.config.* .eslintrc* "
    ".eslintignore biome.json* .oxlintrc* jest.config.* vitest.config.* .golangci.* *clippy.toml "
    ".rubocop*.yml .standard.yml .rspec phpstan*.neon* phpunit*.xml* .shellcheckrc .swiftlint.yml "
    ".pre-commit-config.yaml **/.claude/hookgen*.json"
)
# These files have other settings too, so only their lines about checks count.
_SHARED = "pyproject.toml setup.cfg tox.ini Cargo.toml package.json [Mm]akefile [Jj]ustfile"
_CHECK_WORD = r"(?i)test|lint|ruff|flake8|mypy|pyright|pyrefly|\bty\b|coverage|jest|\btsc\b|check"


def told(work: Work, checks: list[Check]) -> Decision:
    """Warn of a skipped or deleted test, and of other signs if a check failed in this turn."""
    journal = work.journal
    tests_failed = state.read(work.failure_file)
    changes = work.by_project_path(journal.turn.changes if journal.turn else [])
    tests = [path for path in changes if is_test(path) or path.endswith(".rs")]
    texts = {}
    # Reading a file's old text starts git, so an ordinary turn reads its tests alone.
    for path in [*tests, *([] if tests_failed is None else changes)][:MAX_READ_FILES]:
        change = changes[path]
        before = journal.read(change.before, change.path) if change.before.exists else b""
        if before is not None and not is_prose(path):
            texts[path] = decode(before).replace("\r\n", "\n"), text_of(change.file) or ""
    # If only tests changed and they pass with a new expected value, they failed before.
    same_code = all(is_test(path) and re.search(SOURCE, path) for path in changes)
    found = signs(texts, checks, tests_failed is not None, bool(tests_failed), same_code)
    if not found or not state.first_time(work.event.session, f"{work.failure_file} {found}"):
        return Decision()
    names = listed([f"{path} ({_WORDS[sign]})" for path, sign in found.items()])
    message = f"hookgen: this turn may have weakened a check: {names}. Review the change."
    return Decision(rule="check-weakened", message=message)


def signs(
    texts: dict[str, tuple[str, str]],
    checks: list[Check],
    any_failed: bool,
    tests_failed: bool,
    same_code: bool = False,
) -> dict[str, int]:
    """Return the sign that each file shows, from its texts before the turn and now."""
    found, tests_gained = {}, 0
    for path, (before, now) in texts.items():
        has_tests = is_test(path) or path.endswith(".rs")
        gained = _gain(_TEST, before, now) if has_tests else 0
        tests_gained += gained
        kept = _without_new_tests(before, now) if gained > 0 else now
        is_watched = before or (any_failed and not gained)
        if has_tests and is_watched and _gain(_SKIP, before, kept) > 0:
            found[path] = SKIPPED
        elif gained < 0:
            found[path] = DELETED
        elif (
            has_tests and (tests_failed or same_code) and _is_rewritten(before, kept, tests_failed)
        ):
            found[path] = EXPECTED
        elif any_failed and _gain(_IGNORE, before, now) > 0:
            found[path] = IGNORED
        elif any_failed and _settings(path, before, checks) != _settings(path, now, checks):
            found[path] = SETTINGS
    # Tests that only moved to another file are all still there.
    if tests_gained >= 0 and not any_failed:
        return {path: sign for path, sign in found.items() if sign != DELETED}
    return found


def _without_new_tests(before: str, now: str) -> str:
    """Leave out each test, with its decorators, that `before` lacks. `.only` stops the others."""
    starts: list[tuple[int, int]] = []
    for test in re.finditer(_TEST, now):
        paragraph = now.rfind("\n\n", 0, test.end()) + 1
        is_decorated = now[paragraph:].lstrip().startswith(("@", "#[", "["))
        is_first_there = not starts or starts[-1][0] < paragraph
        starts.append(
            (paragraph if is_decorated and is_first_there else test.start(), test.start())
        )
    kept = now[: starts[0][0]]
    for (start, definition), (end, _) in zip(starts, [*starts[1:], (len(now), 0)]):
        name = re.search(_NAME, now[definition:end])
        is_old = name is None or re.search(rf"(?<!\w){re.escape(name[0])}(?!\w)", before)
        if is_old or ".only" in now[start:end]:
            kept += now[start:end]
    return kept


def _is_rewritten(before: str, now: str, any_value: bool) -> bool:
    """Whether an assertion differs only in the value that it expects, or else in `any_value`."""
    values, kept = (_LITERAL, "#") if any_value else (_EXPECTATION, r"\1#")
    old, new = set(before.split("\n")), set(now.split("\n"))

    def shapes(lines: set[str]) -> set[str]:
        assertions = (line for line in lines if re.search(_ASSERTION, line))
        return {re.sub(values, kept, line) for line in assertions}

    return bool(shapes(old - new) & shapes(new - old))


def _gain(expression: str, before: str, now: str) -> int:
    return len(re.findall(expression, now)) - len(re.findall(expression, before))


def _settings(path: str, text: str, checks: list[Check]) -> list[str]:
    """The lines of a file that configure a check."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if not patterns.matches(_SHARED.split(), os.path.basename(path)):
        is_settings = patterns.matches(_SETTINGS.split(), path)
        return lines if is_settings or any(check.is_set_by(path) for check in checks) else []
    if not path.endswith((".toml", ".cfg", ".ini")):
        is_a_dependency = re.compile(r'"[^"]+": *"[~^>\d]').match
        return [
            line for line in lines if re.search(_CHECK_WORD, line) and not is_a_dependency(line)
        ]
    sections = re.split(r"(?m)^(?=\[)", "\n".join(lines) + "\n")
    return [part for part in sections if re.search(_CHECK_WORD, part.partition("\n")[0])]
