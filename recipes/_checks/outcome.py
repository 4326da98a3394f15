"""Reads what a failed command printed: faults in the code, no tests, or a tool that cannot work."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recipes._checks import findings, noise
from recipes._checks.findings import Finding
from recipes._tools import trouble

MAX_COUNTED = 1000
# The rule of a finding that is only a line of output.
LINE = "line"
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
# A diff's unchanged lines start with a space, and follow any edit near the fault.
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
_STOPPED_EARLY = (
    r"stopping after \d+ failure|Interrupted: \d+ error|\*\*\* \[|Recipe `.*` failed"
    r"|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL"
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
            # The rest is what the tests printed, but for the ways to fail that no report has.
            self.findings = list(reported)
            rest = [line for line in rest if re.search(_BESIDE_TESTS, line)]
        self.is_parsed = bool(self.findings)
        self.stopped_early = re.search(_STOPPED_EARLY, text) is not None
        self.trouble: trouble.Trouble | None = None
        if not re.search(_SOME_FAILED, text):
            self._find_trouble()
            self.trouble = self.trouble or self._found_nothing()
        lines = [line for line in rest if re.search(r"\w", line) and not re.match(_SUCCESS, line)]
        if any(found.rule == "test" for found in self.findings):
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
        # A tool may word its own trouble as a finding. Any other finding shows that it worked.
        if met and all(
            found.file.rpartition("/")[2] in met.files or trouble.of(self.command, 1, found.text)
            for found in self.findings
        ):
            self.trouble = met

    def _found_nothing(self) -> trouble.Trouble | None:
        if self.has_no_tests:
            return trouble.Trouble(trouble.EMPTY, "it found no tests.", [])
        says_so = [line for line in self._tool_lines if re.search(_NO_FILES, line)]
        others = [line for line in self._tool_lines if line not in says_so] if says_so else []
        if not says_so or any(found.line for found in self.findings) or _tell_of_a_fault(others):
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
        says_so = [at for at, line in enumerate(lines) if re.match(_NO_TESTS, line)]
        others = [line for at, line in enumerate(lines) if at not in says_so]
        is_first = says_so[:1] == [0] and not lines[0].endswith("code 0") and self.status < 3
        return is_first and not _tell_of_a_fault(others)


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
    file = re.search(r"(?:^|\s)([\w./\\@-]+\.[A-Za-z]\w*)\b", noise.removed(what))
    return Finding(file[1] if file else "", 0, LINE, what, line)
