"""`replay`: what the guard would answer to the calls in Claude Code's transcripts. None is run."""

from __future__ import annotations

import argparse
import glob
import json
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime

from recipes._credentials import redaction
from recipes._credentials.masker import Masker
from recipes._runtime import BadInput, Event, Json, Options, arguments, config, worktree
from recipes._runtime.text import counted, printable
from recipes.guard import cli, judging, planning
from recipes.guard.effects.plan import readable
from recipes.guard.policy.places import holds

_MAX_EXAMPLES = 20
_EXAMPLES_ON_SCREEN = 3
_WIDTH = 84
# Claude Code cuts a longer folder name here, and adds a hash.
_LONGEST_NAME = 200
# A longer line is read in pieces, so that memory stays bounded.
_LONGEST_LINE = 16_000_000
_BAD_RECORD = (ValueError, LookupError, TypeError, AttributeError, RecursionError, BadInput)


@dataclass
class PastCall:
    conversation: str
    time: datetime
    event: Event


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
        latest: dict[str, Example] = {}
        for kept in sorted([example, *self.examples], key=lambda kept: kept.time, reverse=True):
            latest.setdefault(kept.call, kept)
        self.examples = list(latest.values())[:_MAX_EXAMPLES]


@dataclass
class ReplayReport:
    """What `--json` prints. `unreadable` counts the files and lines that were skipped."""

    level: str
    enabled: bool
    conversations: int = 0
    calls: int = 0
    stopped: int = 0
    unreadable: int = 0
    rules: list[RuleTally] = field(default_factory=list)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", type=arguments.since, default=0, metavar="AGE", help="as in 30d, 12h or 2w")
    add("--rules", metavar="FILE", help=cli.RULES_HELP)
    add("--json", action="store_true", help="print one JSON object")


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    report = _replay(event, cli.with_draft(given.rules, event, options), given.since)
    if given.json:
        print(json.dumps(asdict(report), indent=2))
    else:
        print("\n".join(map(printable, _screen(report, event, given.program))))
    return 0


class Transcripts:
    """The conversations, and their subagents, that began in a project and went on after `since`."""

    def __init__(self, event: Event, since: float) -> None:
        self._event = event
        self._since = since
        tree = worktree.top(event.project)
        trees = [worktree.main_tree(tree), *worktree.linked_trees(tree)] if tree else []
        self._roots = {event.project, *(worktree.project(other, event.project) for other in trees)}
        # A resumed or forked conversation repeats the calls of the one it came from.
        self._seen: set[tuple[str, datetime]] = set()
        self.unreadable = 0

    def calls(self) -> Iterator[PastCall]:
        """Yield each tool call once."""
        found: set[str] = set()
        for root in self._roots:
            name = re.sub(r"[^A-Za-z0-9]", "-", root)[:_LONGEST_NAME]
            pattern = os.path.join(glob.escape(_folder()), name + "*", "**", "*.jsonl")
            found.update(filter(os.path.isfile, glob.glob(pattern, recursive=True)))
        files = sorted(path for path in found if os.path.getmtime(path) >= self._since)
        for number, path in enumerate(files, 1):
            _show_progress(f"Reading transcript {number:,} of {len(files):,}")
            try:
                yield from self._calls_in(path)
            except OSError:
                self.unreadable += 1
        _show_progress("")

    def _calls_in(self, path: str) -> Iterator[PastCall]:
        started_in = ""
        with open(path, "rb") as file:
            while line := file.readline(_LONGEST_LINE):
                # Most of a transcript is the output of tools, which need not be parsed.
                if started_in and b'"tool_use"' not in line:
                    continue
                try:
                    entry = json.loads(line)
                    started_in = started_in or os.fspath(entry.get("cwd", ""))
                    # `/code/shop-old` and `/code/shop/old` get the same folder name.
                    if started_in and not any(holds(root, started_in) for root in self._roots):
                        return
                    if entry.get("type") == "assistant":
                        yield from self._calls_of(entry, started_in)
                except _BAD_RECORD:
                    self.unreadable += 1

    def _calls_of(self, entry: Json, started_in: str) -> Iterator[PastCall]:
        for block in entry["message"]["content"]:
            if block["type"] != "tool_use":
                continue
            time = datetime.fromisoformat(entry["timestamp"].replace("Z", "+00:00"))
            if (block["id"], time) not in self._seen and time.timestamp() >= self._since:
                self._seen.add((block["id"], time))
                call = planning.trial_call(self._event, block["name"], block["input"], entry["cwd"])
                call.started_in = started_in
                call.project = worktree.project(call.cwd, self._event.project)
                yield PastCall(str(entry["sessionId"]), time, call)


def _folder() -> str:
    return os.path.join(config.user_folder(), "projects")


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:40}\r", end="", file=sys.stderr, flush=True)


def _replay(event: Event, options: Options, since: float) -> ReplayReport:
    report = ReplayReport(options["level"], event.is_on("guard"))
    transcripts = Transcripts(event, since)
    # With no options, it also masks the values that `mask.show` lets Claude see.
    masker = Masker(event, {})
    conversations = set()
    tallies: dict[tuple[str, str], RuleTally] = {}
    for past in transcripts.calls():
        conversations.add(past.conversation)
        judgement = judging.Judgement(past.event, options)
        stops = [judgement.answer] if judgement.answer.verdict else []
        report.calls += 1
        report.stopped += len(stops)
        for met in [*stops, *judgement.warnings]:
            key = met.rule, met.verdict or "warn"
            when = past.time.isoformat(timespec="seconds")
            example = Example(when, past.conversation, past.event.tool, _masked(past.event, masker))
            tallies.setdefault(key, RuleTally(*key)).add(example)
    report.conversations, report.unreadable = len(conversations), transcripts.unreadable
    report.rules = sorted(tallies.values(), key=lambda tally: (-tally.count, tally.rule))
    return report


def _masked(call: Event, masker: Masker) -> str:
    """Describe a call without its secrets. Of an edit only the path is kept, never the text."""
    paths = [file.path.removeprefix(call.project + os.sep) for file in call.files]
    text = call.command or " ".join([call.tool, *(paths or [json.dumps(call.tool_input)])])
    return redaction.text(masker.text(text), call.config.get("secrets", {}).get("patterns"))


def _screen(report: ReplayReport, event: Event, program: str) -> list[str]:
    if not report.calls:
        return [f"Found no past conversations in {event.project}. They would be in {_folder()}."]
    lines = [
        f"The guard would have stopped {report.stopped:,} of {counted(report.calls, 'call')} in "
        f"{counted(report.conversations, 'conversation')}, at the {report.level} level."
    ]
    for tally in report.rules:
        lines += ["", f"{tally.rule} ({tally.decision}): {counted(tally.count, 'call')}"]
        for example in tally.examples[:_EXAMPLES_ON_SCREEN]:
            lines.append(f"  {example.time[:10]}  {readable(example.call, _WIDTH)}")
    lines += ["", "Nothing was run. Each call was judged against your files as they are today."]
    if report.rules:
        lines.append(f"To see why a command is stopped, run: {program} explain 'COMMAND'")
    if report.unreadable:
        lines.append(f"Skipped {counted(report.unreadable, 'record')} that could not be read.")
    return lines + cli.warning_if_off(event)
