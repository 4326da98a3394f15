"""Measures whether a file, or a project's files of one type, are in a formatter's style."""

from __future__ import annotations

import os

from recipes._runtime import state
from recipes._runtime.git import files
from recipes._tools import source as sources
from recipes._tools.runner import Run, Runner
from recipes._tools.source import Source
from recipes._tools.tables import FOREIGN_FOLDERS
from recipes.format import exclusions
from recipes.format.formatter import Formatter

CLEAN, UNFORMATTED, REJECTED = "clean", "unformatted", "rejected"
SAMPLES = 3
CANDIDATES = 20
# A very short file is in any style by chance, and a very long one takes too long.
SAMPLE_LINES = range(10, 3000)


def states(
    formatter: Formatter, texts: dict[Source, bytes | None], runner: Runner
) -> dict[Source, str]:
    """Return the state of each text. An empty one is clean, and an unknown one is not."""
    results = formatter.apply(runner, {file: text for file, text in texts.items() if text})
    found = {}
    for source, text in texts.items():
        if isinstance(results.get(source), Run):
            found[source] = REJECTED
        elif text is not None and results.get(source, b"") == text:
            found[source] = CLEAN
        else:
            found[source] = UNFORMATTED
    return found


def project_differs(formatter: Formatter, batch: list[Source], runner: Runner) -> bool:
    """Return True if the formatter is uncertain, and would change most files of this type.

    It is measured once in a conversation, on a few files that git tracks.
    """
    if formatter.is_certain:
        return False
    suffix = os.path.splitext(batch[0].path)[1] or ".sh"
    key = state.key(formatter.name, formatter.folder, suffix)
    record = state.path(runner.event.session, f"format-style-{key}")
    differs = state.read(record)
    if differs is None:
        samples = _samples(formatter, suffix, {source.path for source in batch}, runner)
        found = list(states(formatter, samples, runner).values())
        differs = found.count(UNFORMATTED) > found.count(CLEAN)
        state.write(record, differs)
    return bool(differs)


def _samples(
    formatter: Formatter, suffix: str, changed: set[str], runner: Runner
) -> dict[Source, bytes | None]:
    names = files.tracked(formatter.folder, f"*{suffix}")
    names = [name for name in names if set(name.split("/")).isdisjoint(FOREIGN_FOLDERS)]
    usable = []
    for name in names[:: len(names) // CANDIDATES + 1]:
        source = sources.of(os.path.join(formatter.folder, name), runner.event, [])
        if not source or source.path in changed or not source.load():
            continue
        is_excluded = exclusions.excluded(formatter.entry, formatter.folder, source)
        if source.content.count(b"\n") in SAMPLE_LINES and not is_excluded:
            usable.append(source)
    spread = usable[:: max(len(usable) // SAMPLES, 1)]
    return {source: source.content for source in spread[:SAMPLES]}
