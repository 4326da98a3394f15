"""Rewrites the changed files that their formatter would change, where the project wants that."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from recipes._journal.change import Change
from recipes._languages import TABLES
from recipes._runtime import Decision, Event, Options, patterns, state
from recipes._runtime.git import merging
from recipes._tools import source as sources
from recipes._tools import tool as tools
from recipes._tools.runner import MAX_FILES, MAX_WIDTH, Reported, Run, Runner
from recipes._tools.source import Source
from recipes._tools.tool import Tool
from recipes.format import scope

MAX_BATCH = 100
MAX_LINES = 6
# What a formatter says of a text.
CLEAN, UNFORMATTED, REJECTED = "clean", "unformatted", "rejected"
SAMPLES = 3
CANDIDATES = 20
# A very short file may fit a style by chance, and a very long one is slow to format.
SAMPLE_LINES = range(10, 3000)


def choose(source: Source, options: Options) -> Tool | None:
    """Return the file's formatter, or None if it has none or the project excludes the file."""
    language = source.language()
    of_language = TABLES.languages[language].formatters if language else []
    file_name = os.path.basename(source.path)
    table = {
        name: entry
        for name, entry in TABLES.formatters.items()
        if name in of_language or patterns.matches(entry.files + entry.also, file_name)
    }
    tool = tools.choose(source, options["formatters"], table)
    if not tool or scope.excludes(tool, source):
        return None
    if not tool.program and tool.entry.fallback:
        other = Tool(TABLES.formatters[tool.entry.fallback], tool.folder, source, tool.is_certain)
        return other if other.program else tool
    return tool


class Formatting(Runner):
    recipe, role, deed = "format", "formatter", "formatted"

    def __init__(self, event: Event, options: Options, seconds: float = 0) -> None:
        super().__init__(event, options, seconds)
        self._faults: list[str] = []

    def of(self, changes: list[Change]) -> Decision:
        batches: dict[tuple[str, ...], tuple[Tool, dict[Source, Change]]] = {}
        for change, source, tool in self._candidates(changes):
            key = (tool.name, tool.cwd, *tool.program, *tool.flags)
            _, batch = batches.setdefault(key, (tool, {}))
            batch[source] = change
            if len(batch) == MAX_BATCH or not tool.takes_many:
                self._format(*batches.pop(key))
        for tool, batch in batches.values():
            self._format(tool, batch)
        # Context at Stop sends Claude back to work, which format does once a turn at most.
        if self._faults and not self.event.sent_back:
            self.answer.context = "\n".join(self._faults[:MAX_FILES])
            self.answer.details = {"sent_back": True} if self.event.name == "Stop" else {}
        return self.answer

    def _candidates(self, changes: list[Change]) -> Iterator[tuple[Change, Source, Tool]]:
        """Yield each changed file that is due now, with its formatter, while time lasts."""
        in_merge = merging.among([change.file for change in changes])
        for change in changes:
            if self.is_out_of_time:
                self.tell_once("format ran out of time, so some files are not formatted.")
                return
            # Formatting a new link would rewrite the file that it points to.
            if change.file in in_merge or os.path.islink(change.file):
                continue
            source = sources.of(change.file, self.event, self.options["exclude"])
            tool = source and choose(source, self.options)
            if not (source and tool and os.access(source.path, os.W_OK) and source.load()):
                continue
            # Formatters refuse text that is not UTF-8, or replace the bytes that they cannot read.
            is_utf8 = source.content.decode("utf-8", "replace").encode() == source.content
            is_configured = patterns.matches(list(self.options["formatters"]), source.name)
            if (is_utf8 or is_configured) and (due := self._due(tool, source, change)):
                yield change, source, due

    def _due(self, tool: Tool, source: Source, change: Change) -> Tool | None:
        """Return the formatter to run in this event: `tool`, a quick stand-in for it, or none."""
        waits = tool.at_stop or patterns.matches(self.options["defer"], source.name)
        if self.event.name == "Stop":
            is_due = waits if change.by_edit_tool else self.options["at_stop"]
            return tool if is_due else None
        if not waits:
            return tool
        # Stop looks at the edited files again only if it finds this mark.
        state.write(state.path(self.event.session, "format-waits"), True)
        quick = TABLES.formatters.get(tool.entry.meanwhile)
        return Tool(quick, tool.folder, source, tool.is_certain) if quick else None

    def _format(self, tool: Tool, changes: dict[Source, Change]) -> None:
        if not tool.program:
            self.tell_missing(tool)
            return
        self.answer.files += [source.path for source in changes]
        results = self._apply(tool, {source: source.content for source in changes})
        unclean = {file: changes[file] for file in results if results[file] != file.content}
        if unclean and not tool.is_certain and self._project_has_other_style(tool, list(unclean)):
            self.answer.rule = "other-style"
            return
        for source, earlier in self._earlier_states(tool, unclean).items():
            result = results[source]
            if isinstance(result, Run):
                self._report(tool, source, result, earlier)
            elif self.options["skip_unformatted"] and earlier != CLEAN:
                self.answer.rule = "was-unformatted"
            else:
                self.journal.rewrite(source.path, source.content, result)

    def _apply(self, tool: Tool, texts: dict[Source, bytes]) -> dict[Source, bytes | Run]:
        """Return each text formatted, or the run that rejected it. Nothing is written.

        A text is left out if the formatter itself failed, and then the user is told.
        """
        if not texts:
            return {}
        if len(texts) == 1 or tool.takes_many:
            run = self.run(tool, texts)
            if run.status == 0 or (run.status == 1 and re.search(tool.entry.remarks, run.printed)):
                return {file: _result(tool, file, texts[file], run.texts[file]) for file in texts}
            if self.blames_tool(tool, run):
                return {}
            if len(texts) == 1:
                return dict.fromkeys(texts, run)
        # Halving finds a broken file in a few runs, and formats the others.
        pairs, half = list(texts.items()), len(texts) // 2
        return self._apply(tool, dict(pairs[:half])) | self._apply(tool, dict(pairs[half:]))

    def _states(self, tool: Tool, texts: dict[Source, bytes | None]) -> dict[Source, str]:
        """Return the state of each text. An empty one is clean, and an unknown one is not."""
        results = self._apply(tool, {file: text for file, text in texts.items() if text})
        states = {}
        for source, text in texts.items():
            result = results.get(source, b"")
            if isinstance(result, Run):
                states[source] = REJECTED
            else:
                states[source] = CLEAN if result == text else UNFORMATTED
        return states

    def _earlier_states(self, tool: Tool, changes: dict[Source, Change]) -> dict[Source, str]:
        """Return the state of each file before its change, or before the agent first changed it.

        The earlier text is used only if all that the file has gained since is the agent's.
        """
        states = self._states(tool, {file: self.text_before(changes[file]) for file in changes})
        older = {}
        for source, earlier in states.items():
            whole = earlier != CLEAN and self.whole_change(changes[source])
            if whole and len(whole.parts) == 1 and not whole.moved:
                older[source] = self.text_before(whole)
        for source, earliest in self._states(tool, older).items():
            if earliest != REJECTED:
                states[source] = earliest
        return states

    def _project_has_other_style(self, tool: Tool, batch: list[Source]) -> bool:
        """Return True if the formatter would change most tracked files of the batch's type.

        It is measured once in a conversation, on a few files.
        """
        suffix = os.path.splitext(batch[0].path)[1] or ".sh"
        key = state.key(tool.name, tool.folder, suffix)
        record = state.path(self.event.session, f"format-style-{key}")
        differs = state.read(record)
        if differs is None:
            found = list(self._states(tool, self._samples(tool, suffix, batch)).values())
            differs = found.count(UNFORMATTED) > found.count(CLEAN)
            state.write(record, differs)
        return bool(differs)

    def _samples(self, tool: Tool, suffix: str, batch: list[Source]) -> dict[Source, bytes | None]:
        from recipes._runtime.git import files

        names = files.tracked(tool.folder, f"*{suffix}")
        foreign = set(TABLES.layout.foreign)
        names = [name for name in names if foreign.isdisjoint(name.split("/"))]
        usable = []
        for name in names[:: len(names) // CANDIDATES + 1]:
            source = sources.of(os.path.join(tool.folder, name), self.event, [])
            if not source or source.path in (file.path for file in batch) or not source.load():
                continue
            if source.content.count(b"\n") in SAMPLE_LINES and not scope.excludes(tool, source):
                usable.append(source)
        spread = usable[:: max(len(usable) // SAMPLES, 1)]
        return {source: source.content for source in spread[:SAMPLES]}

    def _report(self, tool: Tool, source: Source, run: Run, earlier: str) -> None:
        """Report a rejected file: to Claude if the file is at fault, and otherwise to the user."""
        text = run.printed.replace("━", "")
        name = os.path.basename(source.path)
        is_named = re.search(rf"{re.escape(name)}[:(] ?\d", text) or tool.is_set_up_by(source)
        # A formatter that rejects even an empty file is broken.
        if not is_named and self.run(tool, {source: b"\n"}).status != 0:
            self.tell_broken(tool, run)
        # A template or a fixture that never parsed is not Claude's fault.
        elif earlier != REJECTED:
            self.answer.rule = "cannot-format"
            self.event.shared(Reported).paths.add(source.path)
            heading = f"{tool.name} could not format {source.name} (exit status {run.status}):"
            lines = [line.rstrip()[:MAX_WIDTH] for line in text.split("\n") if line.strip()]
            self._faults.append("\n".join([heading, *lines[:MAX_LINES]]))


def _result(tool: Tool, source: Source, text: bytes, formatted: bytes) -> bytes:
    """Return `formatted` with the line ends of `text`, unless the settings name the line ends."""
    # Some tools print nothing for a file that their settings exclude.
    if not formatted:
        return text
    ending = _line_end(text)
    if _line_end(formatted) == ending or source.find(tool.entry.line_ends):
        return formatted
    return formatted.replace(b"\r\n", b"\n").replace(b"\n", ending)


def _line_end(text: bytes) -> bytes:
    """Return the line end that most lines have."""
    return b"\r\n" if 2 * text.count(b"\r\n") > text.count(b"\n") else b"\n"
