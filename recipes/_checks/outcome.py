"""Reads what a failed command printed: faults in the code, no tests, or a tool that cannot work."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence

from recipes._checks import findings, steps
from recipes._checks.check import CannotRun, is_test, text_of, within
from recipes._checks.findings import LINE, TEST, Finding
from recipes._runtime import worktree
from recipes._runtime.text import plain
from recipes._tools import trouble

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.execute import Execution

MAX_COUNTED = 1000
_FAULT = (
    r"(?i)(?:(?<![^\s\[])|\.\.\.)(?:errors?|fails?|failed|failure|fatal|problems?|not found|broken"
    r"|invalid|missing|wrong|mismatch|out of date|stale)\b|\*\*\*"
)
_TALLY = (
    r"(?i)\b(\d+) (?:\w+ )?(?:errors?|failed|failing|failures?|problems?|warnings?|offenses?)\b"
)
# Lines that tell of a success, or that belong to a finding above them.
_SUCCESS = (
    r"\s*(?:ok|PASS(?:ED)?|SKIPPED|XFAIL|[✓✔√])(?:\s|$)|.*(?:\.\.\. ?ok\b.*|PASSED.*|Passed)$"
)
_DETAIL = (
    r"(?:\S+: )?(?:\s|\d+ *[|│]|help:|note:|\w*Error:|E  )|.*\b(?:failures|errors)[=:] ?\d"
    r"|\W+fail \d+$"
)
# A diff's context lines start with a space. They change with any nearby edit, so they are skipped.
_DIFF = r"(?m)^(?:@@ -\d|Diff in )"
_LAUNCHER = (
    r"\s*(?:[>$] |npm (?:error|ERR!)|ELIFECYCLE|error:? (?:Command|script)|g?make\S* "
    r"|(?:npm|npx|pnpm|yarn|bun|go:?|RUN|include:) )"
)
_NO_TESTS = r"(?i)(?:error: )?no (?:tests? (?:files )?(?:found|specified|ran)|packages to)"
# Some tools skip all that lies under a hidden folder, such as `.claude/worktrees`.
_NO_FILES = (
    r"(?i)\bno (?:\S+ )?(?:files|inputs) (?:match|were|in dir)|^Pattern .* is matched by `project-"
)
_BESIDE_TESTS = r"(?i)coverage|unhandled"
_NOTHING_COLLECTED = 5
# How test runners, linters and task runners tell that they gave up.
_STOPPED_EARLY = (
    r"stopping after \d+ failure|Interrupted: \d+ error|errors prevented further checking"
    r"|\(typecheck\)|not remade because of errors|(?i:recipe) `.*` failed|RECURSIVE_RUN_FIRST_FAIL"
    r'|ERROR: ".*" exited with|: exit \d+ \(.* seconds\)|nox > Session .* failed'
    r"|(?s:error: test failed, to rerun(?!.*targets? failed))|(?m:^(?:panic|fatal error): )"
    r"|Segmentation fault|\(signal: \d+, SIG|Fatal Python error|Bail out!"
)
# A test runner's closing count. Tests that failed without one were cut short.
_REACHED_ITS_END = (
    r"(?m)\b\d+ (?:tests? )?(?:failed|failing|failures?|fail|errors?)\b|\bRan \d+ tests?\b"
    r"|(?i:\b(?:fail|failed|failures|errors):? +\d)|\b1\.\.\d+$|\bFAIL\t\S+\t"
)
# A program that ends in an uncaught error has checked nothing after it.
_CRASHED = r"(?m)^Traceback \(most|^\s+(?:at|from) .*:\d+|panicked at |Assertion .* failed"
_BAILS = r"--bail\b|-fail-?fast\b|--stop-on-|\bunittest\b.* -[a-z]*f"
_GOES_ON = r"--bail=0|--no-bail|--no-fail-fast|-failfast=false"
# Shell code that leaves out its later commands after a failure.
_ENDS_AT_A_FAILURE = (
    r"&&|(?:\bset|^#!.*sh) +-\w*e|-o errexit"
    r"|\bexit\b[^;\n]*[;\n](?![\s;}]*(?:fi|esac)?\s*\Z)"
)
_SET_UP = r"(?<!\S)(?:cd|export|source|\.) [^&\n]*&& "
_STARTED = r"(?m)(?:^\s*|[;&|] *|\b(?:ba)?sh +)(?!(?:ba)?sh )([\w./-]+)"
_FAILED_RECIPE = r"\*\*\* \[(?:(.+?):(\d+): )?"
_HOOKS_NOT_INSTALLED = (
    r"(?m)^(?:An unexpected error has occurred|error: Failed to (?:init|install))"
)
_SOME_FAILED = (
    r"(?ms)\bFAIL\b|\b[1-9]\d* (?:failed|failing)\b|Traceback|^make: \*\*\*.*^make: \*\*\*"
)
# How a shell, make, uv or Python tells that a script names a program which is not there.
_SCRIPT_LACKS = (
    r"(?m)(?:^\S+: (?:line )?\d+|\b(?:ba)?sh): (\S+): (?:(?:command )?not found|No such file.*)$"
    r"|^g?make\S* (\S+): (?:No such file.*|Command not found)$"
    r"|^error: Failed to spawn: `?([^`\s]+)|^\S*python[\w.]*: No module named ([\w.]+)$"
)


class Failure:
    """What one failed command says.

    findings: never empty. Output that cannot be taken apart has one for each line.
    is_parsed: whether they are tests and faults in files, and not just lines.
    trouble: set if the tool itself is missing or broken, or found nothing to work on.
    stopped_early: the command may have left out later steps, whose failures would not show.
    reported: the failed tests in the runner's own report, which replace those in its output.
    """

    def __init__(
        self,
        command: str,
        status: int,
        text: str,
        folders: tuple[str, ...],
        reported: Sequence[Finding] = (),
    ) -> None:
        self.command = command
        self.status = status
        self.text = text
        self.findings, rest = findings.split(text, *folders)
        if reported:
            # Drop the tests' own output, except for failures that a report cannot hold.
            self.findings = list(reported)
            rest = [line for line in rest if re.search(_BESIDE_TESTS, line)]
        self.is_parsed = bool(self.findings)
        has_tests = any(found.rule == TEST for found in self.findings)
        if has_tests:
            is_cut_short = not reported and not re.search(_REACHED_ITS_END, text)
        else:
            is_cut_short = re.search(_CRASHED, text) is not None
        self.stopped_early = is_cut_short or status < 0 or bool(re.search(_STOPPED_EARLY, text))
        self.trouble: trouble.Trouble | None = None
        if not re.search(_SOME_FAILED, text):
            self._find_trouble()
            self.trouble = self.trouble or self._found_nothing()
        lines = [line for line in rest if re.search(r"\w", line) and not re.match(_SUCCESS, line)]
        if has_tests:
            # The tests ran, so the compiler's warnings are not why it failed.
            self.findings = [
                found for found in self.findings if not found.message.startswith("warning:")
            ]
        if self.is_parsed:
            # Another tool in the same command may have failed in a way that has no pattern.
            others = {re.sub(r"\d+", "", line): line for line in lines if _is_another_fault(line)}
            self.findings += [_line(what, line) for what, line in others.items()]
        else:
            if re.search(_DIFF, text):
                lines = [line for line in lines if not line.startswith(" ")]
            self.findings = [found for line in lines for found in _counted(line)]
            # Some runners exit with their count of failures, so only a higher status is new.
            ending = _line("exit status" if lines else "no output", f"exit status {status}")
            self.findings += [ending] * min(abs(status), MAX_COUNTED)

    def _find_trouble(self) -> None:
        met = trouble.of(self.command, self.status, self.text)
        if not met and (named := re.search(_SCRIPT_LACKS, self.text)):
            met = trouble.Trouble(trouble.MISSING, named[0], [])
        # A broken setting may be printed like a finding. Any other finding shows that the tool ran.
        if met and all(
            found.file.rpartition("/")[2] in met.files or trouble.of(self.command, 1, found.text)
            for found in self.findings
        ):
            self.trouble = met

    def _found_nothing(self) -> trouble.Trouble | None:
        if self.has_no_tests:
            return trouble.Trouble(trouble.EMPTY, "it found no tests.", [])
        says_so = [line for line in self._tool_lines if re.search(_NO_FILES, line)]
        if not says_so or any(found.line for found in self.findings):
            return None
        if _tell_of_a_fault([line for line in self._tool_lines if line not in says_so]):
            return None
        return trouble.Trouble(trouble.EMPTY, trouble.cause(says_so[:1]), [])

    @property
    def _tool_lines(self) -> list[str]:
        """What the tool printed, without the remarks of what started it."""
        return [line for line in self.text.split("\n") if line and not re.match(_LAUNCHER, line)]

    @property
    def has_no_tests(self) -> bool:
        """Whether it failed only because there is nothing to test."""
        lines = self._tool_lines
        by_make = re.findall(r"(?m)^g?make: \*\*\* .* Error (\d+)$", self.text)
        if self.is_parsed or len(by_make) > 1 or re.search(r"\b[1-9]\d* passed", self.text):
            return False
        if _NOTHING_COLLECTED in (self.status, *map(int, by_make)):
            return re.search(r"(?i)pytest|no tests ran", f"{self.command} {self.text}") is not None
        if not lines or not re.match(_NO_TESTS, lines[0]):
            return False
        others = [line for line in lines if not re.match(_NO_TESTS, line)]
        return not (lines[0].endswith("code 0") or self.status >= 3 or _tell_of_a_fault(others))


def read(execution: Execution, command: str, status: int, printed: bytes, report: str) -> Failure:
    """Return what a failed step says, in its output and in its `report` file. Raises CannotRun."""
    check, text = execution.check, plain(printed)
    if check.rewrites_files and re.search(_HOOKS_NOT_INSTALLED, text):
        remedy = "Run it once by hand: hookgen lets it download nothing."
        raise CannotRun(f"not all of its hooks are installed. {remedy}")
    if "Error: parallel golangci-lint is running" in text:
        raise CannotRun("another golangci-lint was running. Give it --allow-parallel-runners.")
    real = (check.folder, check.top, worktree.main_tree(check.top))
    folders = (*real, *map(execution.moved, real))
    reported = failed_tests(report, folders)
    for file in within(execution.folder, check.report) if check.report else []:
        # Skip an earlier run's report. File times lag the system's clock a little.
        if os.path.getmtime(file) > execution.began - 0.05:
            reported += failed_tests(file, folders)
    failure = Failure(command, status, _with_paths_here(text, execution), folders, reported)
    failure.stopped_early |= _may_stop_early(failure, execution)
    for found in failure.findings:
        found.code = _failed_assertion(found, execution.folder)
    return failure


def _failed_assertion(test: Finding, folder: str) -> str:
    """Return the words of the line at which a test failed. Two lines may give one message."""
    for file, number in test.places:
        if is_test(file) or file.endswith(".rs"):
            lines = (text_of(os.path.join(folder, file)) or "").split("\n")
            if 0 < number <= len(lines):
                return " ".join(re.findall(r"\w+", lines[number - 1]))
    return ""


def _with_paths_here(text: str, execution: Execution) -> str:
    """Rewrite paths into another worktree. A shared cache, as golangci-lint has, prints those."""

    def here(found: re.Match[str]) -> str:
        path = os.path.normpath(os.path.join(execution.folder, found[0]))
        path = execution.moved(worktree.same_in(execution.check.top, path) or path)
        return os.path.relpath(path, execution.folder)

    return re.sub(r"(?m)^(?:\.\.|\.claude)[/\\][^:\n]+(?=:\d)", here, text)


def _may_stop_early(failure: Failure, execution: Execution) -> bool:
    """Follow the command into the scripts and the lines of a Makefile that it runs."""
    code = [failure.command]
    for makefile, number in re.findall(_FAILED_RECIPE, failure.text):
        lines = (text_of(os.path.join(execution.folder, makefile)) or "").split("\n")
        failed, *later = lines[int(number or 1) - 1 :] or [""]
        following = next((line for line in later if line and not line.startswith("#")), "")
        if not failed or following.startswith("\t") or "-k" not in failure.command.split():
            return True
        code.append(failed.lstrip("\t@"))
    for piece in code:
        bails = re.search(_BAILS, piece) and not re.search(_GOES_ON, failure.command)
        if bails or re.search(_ENDS_AT_A_FAILURE, re.sub(_SET_UP, "", piece)):
            return True
        called = [execution.scripts.get(name, "") for _, name in re.findall(steps.SCRIPT, piece)]
        for name in re.findall(_STARTED, piece):
            text = text_of(os.path.join(execution.folder, name)) or ""
            if name.endswith(".sh") or re.match(r"#!.*sh\b", text):
                called.append(text)
        code += [text for text in called if text not in code]
    return False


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
        file = findings.without_folders(file, folders)
        # XML cannot hold the escape character, so pytest spells it out.
        text = plain(message.replace("#x1B", "\x1b").encode("utf-8", "replace"))
        first, *others = findings.without_folders(text, folders).split("\n")
        found.append(Finding(file, 0, TEST, name, f"FAILED {file}::{name}"))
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


def _tell_of_a_fault(lines: list[str]) -> bool:
    return any(re.search(_FAULT, line) for line in lines)


def _is_another_fault(line: str) -> bool:
    is_detail = re.match(_DETAIL, line) or re.search(_TALLY, line)
    return not is_detail and re.search(_FAULT, line) is not None


def _counted(line: str) -> list[Finding]:
    """A line with a count of faults stands for as many findings: only a higher count is new."""
    count = sum(map(int, re.findall(_TALLY, line)))
    return [_line(re.sub(_TALLY, "", line), line)] * min(max(count, 1), MAX_COUNTED)


def _line(what: str, line: str) -> Finding:
    file = re.search(r"(?:^|\s)([\w./\\@-]+\.[A-Za-z]\w*)\b", findings.without_noise(what))
    return Finding(file[1] if file else "", 0, LINE, what, line)
