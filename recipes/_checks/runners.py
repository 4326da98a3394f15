"""Asks a test runner for its own report, and to go on after a failure. Reads the report."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from recipes._checks import noise
from recipes._checks.findings import Finding
from recipes._tools import output

# A runner that stops at an old failure would hide a new one. TAP is read with the other output.
KEEP_PYTEST_GOING = ["--maxfail=0", "--continue-on-collection-errors"]
_FLAGS = {
    "pytest": ["--junitxml={}", "--override-ini=junit_family=xunit1", *KEEP_PYTEST_GOING],
    "vitest": ["--reporter=default", "--reporter=junit", "--outputFile.junit={}", "--bail=0"],
    "jest": ["--json", "--outputFile={}", "--bail=0"],
    "mocha": ["--reporter=tap", "--no-bail"],
    "ava": ["--tap", "--no-fail-fast"],
    "go test": ["-failfast=false"],
    "cargo test": ["--no-fail-fast"],
    # mypy would wrap a message at a place that depends on its line number.
    "mypy": ["--no-pretty"],
    "turbo": ["--continue"],
    "golangci-lint run": ["--allow-parallel-runners"],
    "make": ["-k"],
}
_LAUNCHER = (
    r"\w+=\S*|(?:uv|poetry|pipenv|pdm) run(?: --\S+)*|npx|(?:pnpm|yarn)(?: exec)?|nyc|c8|cross-env"
    r"|(?:\S*python[\d.]*|coverage run) -m"
)
_RUNNER = rf"(?:(?:{_LAUNCHER}) +)*(?:\S*/)?({'|'.join(_FLAGS)})(?: |$)"
_SCRIPT = r"(npm|pnpm|yarn)(?: run)? ([\w:.-]+)"
# Flags at the end of such a command would reach something else, or overrule the project's own.
_LEFT_AS_IT_IS = (
    r"[|&;<>#`\n]| -- |(?i:junit|reporter)|--(?:json|tap|no-fail-fast|continue)\b| -R | -args "
)


def flags(command: str, scripts: dict[str, str], report: str) -> list[str]:
    """Return the words to add to `command`, which may name one of a package's `scripts`."""
    last = command.rpartition(" && ")[2].strip()
    separator = []
    if (script := re.fullmatch(_SCRIPT, last)) and script[2] in scripts:
        last = scripts[script[2]].rpartition(" && ")[2]
        separator = ["--"] if script[1] == "npm" else []
    runner = re.match(_RUNNER, last)
    if not runner or re.search(_LEFT_AS_IT_IS, last):
        return []
    return [*separator, *(flag.format(report) for flag in _FLAGS[runner[1]])]


def failed_tests(report: str, folders: tuple[str, ...]) -> list[Finding]:
    """Return the failures in a file of JUnit XML or of jest's JSON. A missing file has none."""
    try:
        with open(report, "rb") as source:
            data = source.read()
        failures = list(_in_json(data) if data.startswith(b"{") else _in_xml(data))
    except (OSError, ValueError, SyntaxError, KeyError, TypeError):
        return []
    found = []
    for file, name, message in failures:
        file = noise.without_folders(file, folders)
        # XML cannot hold the escape character, so pytest spells it out.
        text = output.plain(message.replace("#x1B", "\x1b").encode("utf-8", "replace"))
        first, *others = noise.without_folders(text, folders).split("\n")
        found.append(Finding(file, 0, "test", name, f"FAILED {file}::{name}"))
        found[-1].explain(first, others)
    return found


def _in_xml(data: bytes) -> Iterator[tuple[str, str, str]]:
    from xml.etree import ElementTree

    for case in ElementTree.fromstring(data).iter("testcase"):
        group, name = case.get("classname", ""), case.get("name", "")
        file = case.get("file", group)
        # pytest's class name starts with the module's.
        module = re.sub(r"[/\\]", ".", file.removesuffix(".py"))
        if group != file and (inner := group.removeprefix(module).lstrip(".")):
            name = f"{inner}::{name}"
        for failure in (*case.findall("failure"), *case.findall("error")):
            first_line = failure.get("message", "").partition("\n")[0]
            yield file, name, f"{first_line}\n{failure.text or ''}"


def _in_json(data: bytes) -> Iterator[tuple[str, str, str]]:
    for file in json.loads(data)["testResults"]:
        failed = [test for test in file["assertionResults"] if test["status"] == "failed"]
        for test in failed:
            yield file["name"], test["fullName"], "\n".join(test["failureMessages"])
        if file["status"] == "failed" and not failed:
            # The first line says only that the file failed to run.
            yield file["name"], "", file["message"].strip().partition("\n")[2].strip()
