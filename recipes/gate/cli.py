"""`check`: runs the gate's checks on the whole project, and records what already fails."""

from __future__ import annotations

import argparse
import json
import sys
import time
from functools import partial

from recipes import _turn
from recipes._checks import check as checks
from recipes._checks import report
from recipes._checks import verdict as results
from recipes._checks.check import Check
from recipes._checks.content import Content
from recipes._checks.judgement import Judgement
from recipes._checks.verdict import Verdict
from recipes._checks.work import Work
from recipes._runtime import BadInput, Event, Json, Options, state
from recipes._runtime.text import printable
from recipes._turn import listing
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
    if given.json:
        print(json.dumps([_as_json(one) for one in verdicts], indent=2))
    else:
        print(_summary(verdicts))
    return int(
        any(one.status or one.result in (results.NOT_RUN, results.TIMED_OUT) for one in verdicts)
    )


def _run(event: Event, wanted: list[Check], quiet: bool) -> list[Verdict]:
    say = partial(_say, to_stderr=quiet)
    due = sorted(checks.awake(wanted), key=lambda one: (bool(one.backs_up), one.cost))
    if due:
        say(f"Running this project's own commands, in {event.project}")
    verdicts = [Verdict(one, results.DORMANT, until) for one in wanted if (until := one.dormancy())]
    for verdict in verdicts:
        say(f"{verdict.check.name}: dormant {verdict.cause}")
    top, content = _turn.top(event), Content(event)
    for check in due:
        if any(one.check.name == check.backs_up and one.has_passed for one in verdicts):
            continue
        start = listing.marked(top, content.tree)
        judgement = Judgement(check, "gate", Work(event, [], time.time(), start), None)
        say(f"{check.name} (`{checks.shown(check.whole_command)}`):", end=" ")
        judgement.run(time.monotonic() + check.timeout, [])
        verdicts.append(verdict := judgement.verdict)
        say(f"{_result(verdict)} ({verdict.seconds:.1f} s)")
        if details := "\n".join(filter(None, [report.useful(verdict.text), verdict.cause])):
            say("    " + details.replace("\n", "\n    "))
        before, content = content, Content(event)
        if edits := content.set_aside_since(before, [*before.files], partial(checks.watch, due)):
            say(f"    It changed {len(edits)} of the project's files, such as {edits[0]}.")
        if not judgement.remember(listing.marked(top, content.tree)):
            say(f"    That could not be recorded. Make {state.root()} writable.")
    return verdicts


def _result(verdict: Verdict) -> str:
    return results.FAILED if verdict.status else verdict.result


def _summary(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return overview.text([])
    found = [_result(one) for one in verdicts]
    counts = ", ".join(f"{found.count(result)} {result}" for result in dict.fromkeys(found))
    note = " These failures will send nobody back in a later turn." * (results.FAILED in found)
    return f"{counts}.{note}"


def _as_json(verdict: Verdict) -> Json:
    return {
        **verdict.record,
        "result": _result(verdict),
        "command": checks.shown(verdict.check.whole_command),
        "status": verdict.status,
        "failures": verdict.new + verdict.old,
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
