"""`check`: lists the gate's checks, or runs them on the whole project and accepts the changes."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections import Counter
from typing import NamedTuple, TextIO

from recipes._checks import execute, report, runner
from recipes._checks.check import Check, awake, from_entries, shown
from recipes._checks.execute import Processes, Verdict
from recipes._journal import Journal
from recipes._runtime import BadInput, Event, Options, config
from recipes._runtime.text import printable
from recipes.gate import chosen

_FILE = ".claude/hookgen.json"
_NO_CHECK = f"There is no check. Add one under gate.checks in {_FILE}."


class ListedCheck(NamedTuple):
    """A row of `check --list`: what a check runs, where it comes from, and how to change it."""

    name: str
    state: str
    command: str
    whole: str
    fix: str
    folder: str
    paths: list[str]
    settings: list[str]
    origin: str
    change: str

    def lines(self) -> list[str]:
        lines = [self.name if self.state == "on" else f"{self.name} ({self.state})"]
        fields = self._asdict()
        fields.update(paths=" ".join(self.paths) or "all files", settings=" ".join(self.settings))
        for label, value in fields.items():
            if value and label not in ("name", "state"):
                lines.append(f"  {label:9}{value}")
        return lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these checks")
    parser.add_argument("--list", action="store_true", help="show the checks, and run none")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    entries = chosen.entries(event, {**options, "off": []})
    if unknown := [name for name in given.names if name not in entries]:
        known = ", ".join(entries) or "none"
        raise BadInput(f"there is no check {unknown[0]}. The checks are: {known}")
    on = [name for name in entries if name not in options["off"]]
    if given.list:
        names = [name for name in entries if name in (given.names or entries)]
        rows = [_row(name, entries[name], event, options) for name in names]
        if given.json:
            print(json.dumps([row._asdict() for row in rows], indent=2))
        else:
            print("\n".join(printable(line) for row in rows for line in row.lines()) or _NO_CHECK)
        return 0
    # A check that is named runs even if it is off.
    wanted = {name: entry for name, entry in entries.items() if name in (given.names or on)}
    progress = sys.stderr if given.json else sys.stdout
    verdicts = _run(event, from_entries(wanted, event.project), progress)
    # The user accepts the changes only if they have seen the results of all checks.
    if set(on) <= set(wanted):
        event.shared(Journal).accept()
    counts = Counter(verdict.result for verdict in verdicts)
    if given.json:
        print(json.dumps([_as_json(verdict) for verdict in verdicts], indent=2))
    else:
        summary = ", ".join(f"{count} {result}" for result, count in counts.items())
        print(f"{summary}." if summary else _NO_CHECK)
    return 1 if counts.keys() & {execute.FAILED, execute.NOT_RUN, execute.TIMED_OUT} else 0


def _run(event: Event, wanted: list[Check], progress: TextIO) -> list[Verdict]:
    def say(text: str, end: str = "\n") -> None:
        print(printable(text, keep="\n\t"), end=end, file=progress, flush=True)

    due = [check for group in runner.rounds(awake(wanted)) for check in group]
    if due:
        say(f"Running this project's own commands, in {event.project}")
    verdicts = []
    for check in wanted:
        if until := check.dormancy():
            verdicts.append(Verdict(check, execute.DORMANT, until))
            say(f"{check.name}: dormant {until}")
    for check in due:
        if any(other.check.name == check.backs_up and other.has_passed for other in verdicts):
            continue
        say(f"{check.name} (`{shown(check.whole_command)}`):", end=" ")
        with Processes(float("inf")) as processes:
            verdict = execute.attempt(check, None, event.shared(Journal), processes)
        verdict.excuse_trouble()
        verdicts.append(verdict)
        say(f"{verdict.result} ({verdict.seconds:.1f} s)")
        if details := "\n".join(filter(None, [report.useful(verdict.text), verdict.cause])):
            say("    " + details.replace("\n", "\n    "))
    return verdicts


def _as_json(verdict: Verdict) -> dict[str, object]:
    found = report.named_findings(verdict.new) or verdict.new
    return {
        **verdict.record,
        "command": shown(verdict.check.whole_command),
        "status": verdict.status,
        "failures": list(dict.fromkeys(finding.text for finding in found)),
        "cause": verdict.cause,
        "output": report.useful(verdict.text),
    }


def _row(name: str, entry: Options, event: Event, options: Options) -> ListedCheck:
    check = Check(name, entry, event.project)
    if name in options["off"]:
        state = "off"
    elif until := check.dormancy():
        state = f"dormant {until}"
    else:
        state = f"on where {check.backs_up} does not pass" if check.backs_up else "on"
    origin = "detected by init" if name in options["checks"] else "the language's usual check"
    last_file = _FILE
    for file in config.layer_files(event.project):
        try:
            keys = list(config.read(file)["gate"]["checks"][name])
        except (BadInput, KeyError, TypeError):
            continue
        last_file = file.removeprefix(event.project + os.sep)
        if "run" in keys:
            origin = last_file
    return ListedCheck(
        name=name,
        state=state,
        command=check.shown,
        whole=shown(check.whole_command) if check.whole_command != check.run else "",
        fix=shown(check.fix),
        folder=check.place,
        paths=check.paths,
        settings=check.settings,
        origin=entry.get("origin", origin),
        change=f"set gate.checks.{name} in {last_file}, or list it in gate.off",
    )
