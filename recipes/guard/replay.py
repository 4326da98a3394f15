"""`replay`: what the guard would answer to the calls of past conversations. Nothing is run."""

from __future__ import annotations

import argparse
import json
import os
import sys
from dataclasses import asdict, dataclass, field

from recipes._credentials import redaction, sources
from recipes._runtime import BadInput, Decision, Event, Options, arguments, worktree
from recipes._runtime.text import counted, printable
from recipes.guard import judging, planning, transcripts
from recipes.guard.house import drafts
from recipes.guard.transcripts import PastCall

_MAX_EXAMPLES = 20
_EXAMPLES_ON_SCREEN = 3
_WIDTH = 84


@dataclass
class Example:
    time: str
    conversation: str
    tool: str
    call: str


@dataclass
class RuleTally:
    """How many calls met a rule, with the latest different ones. `decision` may also be `warn`."""

    rule: str
    decision: str
    count: int = 0
    examples: list[Example] = field(default_factory=list)

    def add(self, example: Example) -> None:
        self.count += 1
        by_time = sorted([*self.examples, example], key=lambda kept: kept.time)
        by_call = {kept.call: kept for kept in by_time}
        latest = sorted(by_call.values(), key=lambda kept: kept.time, reverse=True)
        self.examples = latest[:_MAX_EXAMPLES]


@dataclass
class ReplayReport:
    """What `--json` prints."""

    level: str
    enabled: bool
    conversations: int = 0
    calls: int = 0
    stopped: int = 0
    unreadable: int = 0
    rules: list[RuleTally] = field(default_factory=list)

    def tally_of(self, answer: Decision) -> RuleTally:
        decision = answer.verdict or "warn"
        for tally in self.rules:
            if (tally.rule, tally.decision) == (answer.rule, decision):
                return tally
        self.rules.append(RuleTally(answer.rule, decision))
        return self.rules[-1]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", type=arguments.since, default=0, metavar="AGE", help="as in 30d, 12h or 2w")
    drafts.add_argument(parser)
    add("--json", action="store_true", help="print one JSON object")


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    options = drafts.applied(given, event, options)
    report = _replay(transcripts.Transcripts(_roots(event.project), given.since), event, options)
    if given.json:
        print(json.dumps(asdict(report), indent=2))
    else:
        print("\n".join(map(printable, _screen(report, event, given.program))))
    return 0


def _roots(project: str) -> list[str]:
    """Return the project's folder in each worktree of its repository."""
    tree = worktree.top(project)
    trees = [worktree.main_tree(tree), *worktree.linked_trees(tree)] if tree else []
    return [project, *(worktree.project(other, project) for other in trees)]


def _replay(found: transcripts.Transcripts, event: Event, options: Options) -> ReplayReport:
    report = ReplayReport(options["level"], event.is_on("guard"))
    conversations = set()
    known = [
        secret.value for secret in sources.secrets(event, {"exclude": []}) if secret.is_distinct
    ]
    for number, path in enumerate(found.files, 1):
        _show_progress(f"Reading transcript {number:,} of {len(found.files):,}")
        for past in found.calls_in(path):
            try:
                call = _as_event(past, event)
            except BadInput:
                report.unreadable += 1
                continue
            conversations.add(past.conversation)
            report.calls += 1
            judgement = judging.judge(planning.plan_of(call), call, options)
            stops = [judgement.answer] if judgement.answer.verdict else []
            report.stopped += len(stops)
            for met in [*stops, *judgement.warnings]:
                report.tally_of(met).add(_example(past, call, known))
    _show_progress("")
    report.conversations = len(conversations)
    report.unreadable += found.unreadable
    report.rules.sort(key=lambda tally: (-tally.count, tally.rule))
    return report


def _as_event(past: PastCall, event: Event) -> Event:
    call = planning.trial_call(event, past.tool, past.tool_input, past.cwd)
    call.started_in = past.started_in
    call.project = worktree.project(past.cwd, event.project)
    return call


def _example(past: PastCall, call: Event, known_secrets: list[str]) -> Example:
    """Describe a call without its secrets. Of an edit only the path is kept, never the text."""
    paths = [file.path.removeprefix(call.project + os.sep) for file in call.files]
    text = call.command or " ".join([call.tool, *(paths or [json.dumps(call.tool_input)])])
    for secret in sorted(known_secrets, key=len, reverse=True):
        text = text.replace(secret, redaction.MARK)
    masked = redaction.text(text, call.config.get("secrets", {}).get("patterns"))
    return Example(past.time.isoformat(timespec="seconds"), past.conversation, past.tool, masked)


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:40}\r", end="", file=sys.stderr, flush=True)


def _screen(report: ReplayReport, event: Event, program: str) -> list[str]:
    if not report.calls:
        where = transcripts.folder()
        return [f"Found no past conversations in {event.project}. They would be in {where}."]
    lines = [
        f"The guard would have stopped {report.stopped:,} of {counted(report.calls, 'call')} in "
        f"{counted(report.conversations, 'conversation')}, at the {report.level} level."
    ]
    for tally in report.rules:
        lines += ["", f"{tally.rule} ({tally.decision}): {counted(tally.count, 'call')}"]
        for example in tally.examples[:_EXAMPLES_ON_SCREEN]:
            call = " ".join(example.call.split())
            lines.append(f"  {example.time[:10]}  {call[:_WIDTH]}{'…' if call[_WIDTH:] else ''}")
    lines += ["", "Nothing was run. Each call was judged against your files as they are today."]
    if report.rules:
        lines.append(f"To see why a command is stopped, run: {program} explain 'COMMAND'")
    if report.unreadable:
        lines.append(f"Skipped {counted(report.unreadable, 'record')} that could not be read.")
    if "guard" in event.config.disabled:
        lines.append("The guard is switched off here.")
    elif not report.enabled:
        lines.append("The guard is not installed here. To install it, run: hookgen init")
    return lines
