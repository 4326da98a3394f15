"""`check`: runs the gate's checks on the whole project, and accepts the agent's changes."""

from __future__ import annotations

import argparse
import json
import sys
from functools import partial

from recipes._checks import check as checks
from recipes._checks import report, trial
from recipes._checks import verdict as results
from recipes._checks.check import Check
from recipes._checks.child import Children
from recipes._checks.verdict import Verdict
from recipes._journal import Journal
from recipes._runtime import BadInput, Event, Json, Options
from recipes._runtime.text import printable
from recipes.gate import chosen, overview


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these checks")
    parser.add_argument("--list", action="store_true", help="show the checks, and run none")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    rows = overview.rows(event, options)
    known = [row["name"] for row in rows]
    if unknown := [name for name in given.names if name not in known]:
        raise BadInput(
            f"there is no check {unknown[0]}. The checks are: {', '.join(known) or 'none'}"
        )
    rows = [row for row in rows if row["name"] in (given.names or known)]
    if given.list:
        print(json.dumps(rows, indent=2) if given.json else overview.text(rows))
        return 0
    # A check that is named runs even if it is off.
    entries = chosen.entries(event, {**options, "off": []} if given.names else options)
    wanted = {row["name"]: entries[row["name"]] for row in rows if row["name"] in entries}
    verdicts = _run(event, checks.from_entries(wanted, event.project), quiet=given.json)
    # Only a run of all checks has shown the user all that they accept.
    if set(chosen.entries(event, options)) <= set(wanted):
        event.shared(Journal).accept()
    if given.json:
        print(json.dumps([_as_json(verdict) for verdict in verdicts], indent=2))
    else:
        print(_summary(verdicts))
    bad = (results.FAILED, results.NOT_RUN, results.TIMED_OUT)
    return int(any(verdict.result in bad for verdict in verdicts))


def _run(event: Event, wanted: list[Check], quiet: bool) -> list[Verdict]:
    say = partial(_say, to_stderr=quiet)
    due = [check for group in trial.rounds(checks.awake(wanted)) for check in group]
    if due:
        say(f"Running this project's own commands, in {event.project}")
    verdicts = []
    for check in wanted:
        if until := check.dormancy():
            verdicts.append(Verdict(check, results.DORMANT, until))
            say(f"{check.name}: dormant {until}")
    for check in due:
        if any(other.check.name == check.backs_up and other.has_passed for other in verdicts):
            continue
        say(f"{check.name} (`{checks.shown(check.whole_command)}`):", end=" ")
        with Children() as children:
            attempt = trial.Trial(event.shared(Journal), children, [], float("inf"))
            verdicts.append(verdict := attempt.run(check, None, on_a_copy=check.rewrites_files))
        if verdict.failures:
            verdict.set_aside([failure for failure in verdict.failures if failure.trouble])
        say(f"{verdict.result} ({verdict.seconds:.1f} s)")
        if details := "\n".join(filter(None, [report.useful(verdict.text), verdict.cause])):
            say("    " + details.replace("\n", "\n    "))
    return verdicts


def _summary(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return overview.text([])
    found = [verdict.result for verdict in verdicts]
    return ", ".join(f"{found.count(result)} {result}" for result in dict.fromkeys(found)) + "."


def _as_json(verdict: Verdict) -> Json:
    found = report.named_findings(verdict.new) or verdict.new
    return {
        **verdict.record,
        "command": checks.shown(verdict.check.whole_command),
        "status": verdict.status,
        "failures": list(dict.fromkeys(finding.text for finding in found)),
        "cause": verdict.cause,
        "output": report.useful(verdict.text),
    }


def _say(text: str, to_stderr: bool, end: str = "\n") -> None:
    print(
        printable(text, keep="\n\t"),
        end=end,
        file=sys.stderr if to_stderr else sys.stdout,
        flush=True,
    )
