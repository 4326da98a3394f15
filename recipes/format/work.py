"""Decides which files are formatted now, and which together."""

from __future__ import annotations

import os

from recipes._runtime import Decision, Event, Options, patterns
from recipes._runtime.git import merging
from recipes._tools import source as sources
from recipes._tools.runner import Runner
from recipes._tools.source import Source
from recipes.format import choice, memory
from recipes.format.formatter import Formatter
from recipes.format.rewriter import Rewriter

# The handlers' timeouts are 60 and 600 seconds, and lint and the gate run afterwards.
EDIT_SECONDS = 40
STOP_SECONDS = 120
MAX_BATCH = 100


def after_edit(event: Event, options: Options) -> Decision:
    runner = Runner(event, options["timeout"], EDIT_SECONDS)
    rewriter = Rewriter(runner, options["skip_unformatted"])
    written = [file for file in event.written if os.path.isfile(file.path)]
    in_merge = merging.among([file.path for file in written])
    for file in written:
        found = None if file.path in in_merge else _prepare(file.path, event, options)
        if not found or found[0].is_ignored():
            continue
        source, formatter = found
        before = sources.text_before(file)
        if runner.is_out_of_time:
            memory.wait_for_stop(event, source.path)
        elif formatter.at_stop or patterns.matches(options["defer"], source.name):
            if quick := choice.related("meanwhile", formatter, source):
                rewriter.format(quick, [source], before)
            memory.wait_for_stop(event, source.path)
        else:
            rewriter.format(formatter, [source], before)
            memory.settle(event, source.path)
    return rewriter.decision()


def at_stop(event: Event, options: Options, files: list[str]) -> Decision:
    runner = Runner(event, options["timeout"], STOP_SECONDS)
    rewriter = Rewriter(runner, options["skip_unformatted"])
    in_merge = merging.among(files)
    batches: dict[tuple[str, ...], tuple[Formatter, list[Source]]] = {}
    for file in dict.fromkeys(os.path.realpath(file) for file in files if file not in in_merge):
        if runner.is_out_of_time:
            runner.tell_once(f"format stopped after {STOP_SECONDS} seconds, with files left.")
            break
        found = None if memory.is_settled(event, file) else _prepare(file, event, options)
        if not found:
            continue
        source, formatter = found
        if formatter.takes_many:
            key = (formatter.name, formatter.cwd, *formatter.program, *formatter.flags)
            batches.setdefault(key, (formatter, []))[1].append(source)
        else:
            rewriter.format(formatter, [source])
    for formatter, batch in batches.values():
        for start in range(0, len(batch), MAX_BATCH):
            rewriter.format(formatter, batch[start : start + MAX_BATCH])
    for file in runner.files:
        memory.settle(event, file)
    return rewriter.decision()


def _prepare(file: str, event: Event, options: Options) -> tuple[Source, Formatter] | None:
    source = sources.of(file, event, options["exclude"])
    formatter = source and choice.choose(source, event, options)
    if not source or not formatter or (formatter.is_optional and not formatter.program):
        return None
    if not os.access(source.path, os.W_OK) or not source.load():
        return None
    # Formatters refuse text that is not UTF-8 or, worse, replace the bytes that they cannot read.
    is_utf8 = source.content.decode("utf-8", "replace").encode() == source.content
    return (source, formatter) if is_utf8 or formatter.entry.get("configured") else None
