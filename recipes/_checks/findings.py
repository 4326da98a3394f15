"""Takes a tool's output apart into findings, each known by what is wrong and not by where or when.

A finding is a failed test, known by its id and the reason that it gives, or a fault in a file,
known by the file, the rule and the message.
"""

from __future__ import annotations

import os
import re

# The rule of a failed test, and of a finding that is only a line of output.
TEST, LINE = "test", "line"
_FILE = r"(?P<file>(?!thread ')(?:[A-Za-z]:)?[^\s:(\[][^:]{0,300}?)"
_ROW = r"(?P<line>\d+)"
_TIME = r"(?: [(\[][<\d. ]+ ?m?s[)\]].*)?"
_TESTS = (
    # pytest, unittest, go, cargo and deno
    r"(?:FAILED|ERROR|SUBFAIL\w*\S*) (?P<id>(?P<file>[^\s:]+\.\w+)(?:::[^\s\[]+(?:\[.*?\])?)?)"
    r"(?: - (?P<why>.*))?$",
    r"(?:FAIL|ERROR): (?P<id>\w+ \([\w.]+\).*)",
    r"\s*--- FAIL: (?P<id>\S+)",
    rf"(?:test )?(?P<id>.+?)(?: \(line \d+\).*)? (?:\.\.\.|---) FAILED{_TIME}$",
    # vitest, jest, bun, node, ava and TAP
    r"\s*FAIL +(?P<id>(?:\|\S+\| +)?(?P<file>\S+) [>\[] .*)",
    r"\s*● (?!Console$)(?P<id>.+)",
    rf"\s*(?:\(fail\)|✖|✘ \[fail\]:) (?!\d+ problem|failing tests:)(?P<id>.+?){_TIME}$",
    r"\s*not ok\b[ \d-]*(?!.*# TODO)(?P<id>.*?)(?: in \d+ms)?$",
    # RSpec, PHPUnit, ExUnit, .NET, Maven, Gradle and CTest
    r"rspec '?(?P<file>[^\s:\[]+)\S* # (?P<id>.+)",
    r"\s*\d+\) (?P<id>[\w\\]+::\w+.*|test .+ \([\w.]+\))$",
    r"\s+Failed (?P<id>.+) \[[<\d. ]+m?s\]$",
    r"\[ERROR\] (?!Tests run)(?P<id>\S+) .*<<< (?:FAILURE|ERROR)!",
    r"(?P<id>\S.* > .+) FAILED$",
    r"\s+\d+ - (?P<id>\S+) \((?:Failed|Timeout|SEGFAULT|Subprocess aborted)\)",
)
# The lines of a test's output that say why it failed.
_REASON = (
    r"E  |assert |\s*(?:[\w.$]*(?:Error|Exception|Failure)\b|[-+] +\S|expect\(|\S+\.go:\d+: "
    r"|(?i:expected|received|actual|got|want|left|right)\b[\w ]{0,12}:)"
    r"|\s+(?:error|message): (?!.*subtests? failed)|thread .* panicked|panic: "
    r"|\s*[^\s|>]+ !==? \S"
)
# These end a test's output. `go test -v` prints a test's log before it says that the test failed.
_NEXT_TEST = r"=== (?:RUN|CONT|NAME) +(\S+)|\s*(?:ok|PASS|--- PASS:|# Subtest:|[✓✔▶]|Ran \d+)\s"
# Some runners put the reason on the line after these words.
_CONTINUED = r"(?m)((?:error|message): [|>]-?|panicked at .*:|Error Message:)\n\s*(?!.* FAILED$)"
_MOCHA_HEADING = r"(?m)^  \d+\) ((?:.*\n {7,})*.*):$"
MAX_REASON_LINES = 8
# A pattern with no `file` belongs to the last heading. One with no `message` takes it from the
# line before, or after where it has a `rule`.
_FAULTS = (
    rf"(?:e: |vet: |ERROR )?{_FILE}:{_ROW}(?::\d+(?:-\d+)?:?|:) (?:- )?(?P<message>[^\s━][^━]*)$",
    rf"::(?:error|warning) (?:title=(?P<rule>[^,]*),)?"
    rf"file={_FILE},line={_ROW}.*?::(?P<message>.*)",
    rf"\s*(?:-->|[,╭]-?─?\[) ?{_FILE}:{_ROW}:\d+\]?$",
    rf"{_FILE}(?::{_ROW}:\d+)? (?P<rule>[a-z][\w/]+)(?: +FIXABLE)? +━+$",
    rf"\s+{_FILE}:{_ROW}:\d+ - (?P<message>(?:error|warning)\b.*)",
    rf"\s*{_FILE}\({_ROW},\d+\): (?P<message>.+)",
    rf"\[ERROR\] {_FILE}:\[{_ROW},\d+\] (?P<message>.+)",
    rf"\s+{_ROW}:\d+\s+(?P<message>(?:error|warning)\s.+)",
    r"[\s^-]+ (?P<rule>SC\d+)(?: \(\w+\))?: (?P<message>.+)",
    r"(?P<message>(?i:would reformat)):? (?P<file>.+)",
    r"\[(?P<message>warn)\] (?P<file>\S+\.\w+)$",
)
_HEADING = r"(?:In (.+) line \d+:|\s*FAIL +(\S+\.\w+)(?: \(.*\))?|(\S+\.\w+))$"
_RULE = (
    r"^(?:(?:error|warning|[A-Z]):? ?)?\[?([A-Z]+\d+)\b|^(?:error|warning)\[([\w-]+)\]"
    r"|\[(?:\w+/)?([\w/()@-]+)\]$|\s\s([\w/@-]+)$"
)
# pytest's progress, tracebacks, captured output and warnings, up to its summary or its last line.
_PYTEST_DETAILS = (
    r"(?ms)^=+ (?:test session starts|FAILURES|ERRORS|warnings summary) =+$.*?"
    r"(?=^=+ short test summary info|^(?:=+ )?\d+ (?:failed|passed|error)[^\n]* in \d)"
)
# What turbo, and pnpm in a workspace, put before each line of a package's output.
_TURBO_TASK = r"((?:@[\w.-]+/)?[\w./-]+:[A-Za-z][\w:-]*):(?: |$)"
_PNPM_TASK = r"([\w./@-]+ [\w:-]+):(?: |$)"
# What differs between two runs of a tool that found the same faults.
_UNIT = r"(?:[nµum]?s|m|min|secs?|seconds?|minutes?|[kKMG]i?B|%)"
_COUNTED = r"(?:passed|passing|skipped|deselected|(?:source )?files?|tests?|items?|checks?|total)"
_INCIDENTAL = (
    # Moments
    r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:[\d:.,]+(?:Z|[+-]\d\d:?\d\d)?",
    # Places in a file
    r"(?<=[A-Za-z_>])(?::\d+)+\b|(?<=\w)\(\d+,\d+\)|^\s*>?\s*\d+(?:\s*[|│]|\))|^@@ .* @@",
    r"(?i:\b(?:lines?|ln|col(?:umn)?|pid|port|seed|worker|gw|time|elapsed)[ =:#]*\d[\d.]*)",
    # Addresses, ids and temporary files
    r"\b0x[\da-fA-F]+|\b(?=[\da-f-]*\d)(?=[\d-]*[a-f])[\da-f][\da-f-]{7,}\b",
    r"(?<=' )\(\d+\)(?= panicked)",
    r"(?:/tmp|/var/folders|[/\\]Temp)[/\\]\S+",
)
# In a test's reason these stay, since they may be the value that is wrong.
_MEASURES = (
    # Dates, times and long numbers
    r"\d{4}[-/]\d\d[-/]\d\d|\b\d[\d-]{7,}\b",
    r"\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [\w ]{6,11} )?\d\d?:\d\d:\d\d(?:[.,]\d+)?",
    # Durations, sizes and progress
    rf"(?<![\w.])(?:\d+m)?\d+(?:\.\d+)? ?{_UNIT}(?![\w.]\w|\w)|\[ *\d+/\d+\]|\b\d+\.\d{{3,}}\b",
    # Counts of passed tests and checked files
    rf"\b\d+ {_COUNTED}\b",
)
# A frame of a stack trace. node:test also tells where a test is defined, which is no frame.
_FRAME = (
    r"""(?!\s*(?:location:|test at ))(?:.*?[\s("'])??([^\s("':]+\.\w+)(?::|", line )(\d{1,9})"""
)


class Finding:
    """A fault in a file, or a failed test, which has its id as `message` and TEST as `rule`.

    text: what the tool printed. key: the same for the same fault, wherever it has moved in its
    file. code: the line that it points at, if known. is_fatal: it hides the file's other faults.
    reason, places: why a test failed, and the files and lines of its stack trace.
    """

    def __init__(self, file: str, line: int, rule: str, message: str, text: str) -> None:
        self.file = file.replace("\\", "/").removeprefix("./")
        self.line = line
        self.rule = rule
        self.message = message
        self.text = text.strip()
        what = message if rule == TEST else without_noise(message)
        self.key = "\t".join([self.file, rule, what])
        self.code = ""
        self.is_fatal = False
        self.reason: list[str] = []
        self.places: list[tuple[str, int]] = []

    def explain(self, message: str, printed: list[str]) -> None:
        """Add why a test failed. It is another finding when it fails for another reason."""
        lines = [line.removeprefix("E  ").strip() for line in printed if re.match(_REASON, line)]
        self.reason = list(dict.fromkeys(filter(None, [message, *lines])))[:MAX_REASON_LINES]
        frames = filter(None, (re.match(_FRAME, line) for line in printed))
        self.places = [(frame[1], int(frame[2])) for frame in frames]
        # Skip pytest's `+ where` lines. They show whole objects, which unrelated edits change.
        for told in self.reason:
            if re.match(r"\+ +(?:where|and) ", told):
                continue
            line = " ".join(re.sub("|".join(_INCIDENTAL), "#", told).split())
            # Python prints a set in another order each time.
            if "{" in line:
                line = " ".join(sorted(re.findall(r"\w+", line)))
            self.key += f"\t{line}"


def without_noise(line: str) -> str:
    return " ".join(re.sub("|".join(_INCIDENTAL + _MEASURES), "#", line).split())


def without_folders(text: str, folders: tuple[str, ...]) -> str:
    """The text with paths in `folders` made relative, so that it is the same in any worktree."""
    spellings = {path for folder in folders for path in (folder, os.path.realpath(folder))}
    for folder in sorted(spellings, key=len, reverse=True):
        start = "(?:file://)?" + r"[/\\]".join(map(re.escape, re.split(r"[/\\]", folder)))
        text = re.sub(rf"(?<![\w.]){start}(?:[/\\]|(?![\w.-]))", "", text)
    return re.sub(r"(?<!\S)\.[/\\](?=[\w-])", "", text)


def parse(text: str, *folders: str) -> list[Finding]:
    """The faults in a linter's plain output. Paths inside `folders` become relative."""
    lines = without_folders(text, folders).split("\n")
    return [item for item in _read(lines, ()) if isinstance(item, Finding)]


def split(text: str, *folders: str) -> tuple[list[Finding], list[str]]:
    """The faults and failed tests in any check's output, and the lines that are part of none."""
    found: list[Finding] = []
    rest: list[str] = []
    for task, lines in _by_task(without_folders(text, folders)).items():
        for item in _read(_one_line_each(_without_pytest_details("\n".join(lines))), _TESTS):
            if isinstance(item, Finding):
                item.key += f"\t{task}"
                found.append(item)
            else:
                rest.append(f"{task}: {item}" if task and item[:1].strip() else item)
    return found, rest


def unmatched(found: list[Finding], old: list[Finding]) -> list[Finding]:
    """Return the findings that `old` does not account for. A second of the same kind is new.

    An old finding goes to one on the same code first, then to one on similar code. Line numbers
    play no part, since edits and formatters move lines.
    """
    left: dict[str, list[set[str]]] = {}
    for finding in old:
        left.setdefault(finding.key, []).append(_words(finding))
    for is_match in (set.__eq__, _is_similar):
        rest = []
        for finding in found:
            words, candidates = _words(finding), left.get(finding.key, [])
            match = next((other for other in candidates if is_match(words, other)), None)
            if match is None:
                rest.append(finding)
            else:
                candidates.remove(match)
        found = rest
    return found


def _words(finding: Finding) -> set[str]:
    return set(re.findall(r"\w+", finding.code))


def _is_similar(words: set[str], others: set[str]) -> bool:
    """True of a line that was edited, and of a part of one that a formatter has split."""
    return 2 * len(words & others) >= min(len(words), len(others))


def _without_pytest_details(text: str) -> str:
    """Keep pytest's summary of failed tests. If a flag turned that off, keep their headings."""
    if re.search(r"(?m)^(?:FAILED|ERROR) \S+\.\w+", text):
        return re.sub(_PYTEST_DETAILS, "", text)

    def headings(details: re.Match[str]) -> str:
        kept = re.findall(r"(?m)^_+ (?!_ |coverage:)(.+) _+$|^(E  .*)", details[0])
        return "".join(f"{why or name + ' ... FAILED'}\n" for name, why in kept) or details[0]

    return re.sub(_PYTEST_DETAILS, headings, text)


def _by_task(text: str) -> dict[str, list[str]]:
    prefix = _PNPM_TASK if re.search(r"(?m)^Scope: .* workspace projects", text) else _TURBO_TASK
    tasks: dict[str, list[str]] = {}
    for line in text.split("\n"):
        task = re.match(prefix, line)
        tasks.setdefault(task[1] if task else "", []).append(line[task.end() if task else 0 :])
    return tasks


def _one_line_each(text: str) -> list[str]:
    """Return the lines, with each test's name and each reason's start on a single one."""
    text = re.sub(r"(?m)^---- (.+) stdout ----$", r"test \1 ... FAILED", text)
    listing, tally, failures = text.partition(" failing\n")
    failures = re.sub(_MOCHA_HEADING, lambda name: f"✖ {' '.join(name[1].split())}", failures)
    return re.sub(_CONTINUED, r"\1 ", listing + tally + failures).split("\n")


def _read(lines: list[str], tests: tuple[str, ...]) -> list[Finding | str]:
    items: list[Finding | str] = []
    heading, previous = "", ""
    failed: list[tuple[Finding, str, list[str]]] = []
    logs: dict[str, list[str]] = {}
    printed: list[str] = []
    for at, line in enumerate(lines):
        if test := _first_match(tests, line):
            file = test.get("file") or (heading if "●" in line else "")
            name = line.removesuffix(f" - {test.get('why')}")
            items.append(finding := Finding(file, 0, TEST, test["id"], name))
            printed = logs.pop(test["id"], [])
            failed.append((finding, test.get("why", ""), printed))
        elif fault := _first_match(_FAULTS, line):
            items.append(_fault(fault, line, heading, previous, lines[at + 1 : at + 3]))
        else:
            if named := re.match(_HEADING, line):
                heading = named[named.lastindex or 0]
            if following := re.match(_NEXT_TEST, line):
                printed = logs.setdefault(following[1], []) if following[1] else []
            printed.append(line)
            items.append(line)
        previous = line.strip() or previous
    for finding, message, printed in failed:
        finding.explain(message, printed)
    return items


def _fault(
    parts: dict[str, str], line: str, heading: str, previous: str, following: list[str]
) -> Finding | str:
    file, number = parts.get("file") or heading, int(parts.get("line", "0")[:9])
    message = parts.get("message") or ("".join(following).strip() if "rule" in parts else previous)
    message = message.replace(" [*] ", " ")
    named = re.search(_RULE, message)
    rule = parts.get("rule") or (named[named.lastindex or 0] if named else "")
    is_path = re.search(r"\.[A-Za-z]|/|^[\w-]+$", file) and not file.isdigit()
    if not is_path or (message.startswith(("note:", "help:")) and not rule.startswith("SC")):
        return line
    whole = "file" in parts and "message" in parts
    place = f"{file}:{number}" if number else file
    return Finding(file, number, rule, message, line if whole else f"{place}: {message}")


def _first_match(patterns: tuple[str, ...], line: str) -> dict[str, str]:
    for pattern in patterns:
        if found := re.match(pattern, line):
            return {name: text for name, text in found.groupdict().items() if text is not None}
    return {}
