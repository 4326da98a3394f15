"""Decides which files are formatted now, and which together."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._runtime import Decision, Event, Options, patterns, state
from recipes._runtime.git import merging
from recipes._tools import source as sources
from recipes._tools.runner import Runner
from recipes._tools.source import Source
from recipes.format import choice
from recipes.format.formatter import Formatter
from recipes.format.rewriter import Rewriter

# The handlers' timeouts are 60 and 600 seconds, and lint and the gate run afterwards.
EDIT_SECONDS = 40
STOP_SECONDS = 120
MAX_BATCH = 100


def after_edit(event: Event, options: Options, changes: list[Change]) -> Decision:
    runner = Runner(event, options["timeout"], EDIT_SECONDS)
    rewriter = Rewriter(runner, options["skip_unformatted"])
    for change, source, formatter in _candidates(runner, options, changes):
        if not _waits_for_stop(formatter, source, options):
            rewriter.format(formatter, {source: change})
            continue
        # Without this mark, Stop saves itself the time to look at edited files again.
        state.write(state.path(event.session, "format-waits"), True)
        if quick := choice.related(formatter.entry.meanwhile, formatter, source):
            rewriter.format(quick, {source: change})
    return rewriter.decision()


def at_stop(event: Event, options: Options, changes: list[Change]) -> Decision:
    runner = Runner(event, options["timeout"], STOP_SECONDS)
    rewriter = Rewriter(runner, options["skip_unformatted"])
    moved = event.shared(Journal).only_moved(changes)
    written = [change for change in changes if change.path not in moved]
    batches: dict[tuple[str, ...], tuple[Formatter, dict[Source, Change]]] = {}
    for change, source, formatter in _candidates(runner, options, written):
        if change.by_edit_tool:
            is_due = _waits_for_stop(formatter, source, options)
        else:
            is_due = options["at_stop"]
        if is_due and formatter.takes_many:
            key = (formatter.name, formatter.cwd, *formatter.program, *formatter.flags)
            _, batch = batches.setdefault(key, (formatter, {}))
            batch[source] = change
            if len(batch) == MAX_BATCH:
                rewriter.format(*batches.pop(key))
        elif is_due:
            rewriter.format(formatter, {source: change})
    for formatter, batch in batches.values():
        rewriter.format(formatter, batch)
    return rewriter.decision()


def _waits_for_stop(formatter: Formatter, source: Source, options: Options) -> bool:
    return formatter.at_stop or patterns.matches(options["defer"], source.name)


def _candidates(
    runner: Runner, options: Options, changes: list[Change]
) -> Iterator[tuple[Change, Source, Formatter]]:
    """Yield the changed files that have a formatter and can be given to it, while time lasts."""
    in_merge = merging.among([change.file for change in changes])
    for change in changes:
        if runner.is_out_of_time:
            runner.tell_once("format ran out of time, so some files are not formatted.")
            return
        # Formatting a new link would rewrite the file that it points to.
        if change.file in in_merge or os.path.islink(change.file):
            continue
        source = sources.of(change.file, runner.event, options["exclude"])
        formatter = source and choice.choose(source, runner.event, options)
        if not source or not formatter or not os.access(source.path, os.W_OK) or not source.load():
            continue
        # Formatters refuse text that is not UTF-8, or replace the bytes that they cannot read.
        is_utf8 = source.content.decode("utf-8", "replace").encode() == source.content
        if is_utf8 or patterns.matches(list(options["formatters"]), source.name):
            yield change, source, formatter
