"""Takes files through the steps: is it ours, which formatter, is it welcome, run it, report."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options, patterns
from recipes._runtime.process import Finished
from recipes.format import choice, memory, style
from recipes.format import source as sources
from recipes.format.formatter import USUAL, Formatter
from recipes.format.outcome import Outcome
from recipes.format.running import Runner
from recipes.format.source import Source

DEFAULT_TIMEOUT = 15
# The handlers' timeouts are 60 and 600 seconds, and the gate needs most of the second.
EDIT_SECONDS = 50
STOP_SECONDS = 120
MAX_BATCH = 100


def after_edit(event: Event, options: Options) -> Decision | None:
    work = _Work(event, options, EDIT_SECONDS)
    found = work.prepare(event.file)
    if not found or found[0].is_ignored():
        return None
    source, formatter = found
    if formatter.at_stop or patterns.matches(options.get("defer", []), source.name):
        stand_in = formatter.entry.get("meanwhile")
        meanwhile = stand_in and choice.known(stand_in, formatter.basis, formatter.folder, source)
        if meanwhile:
            work.format(meanwhile, [source], _text_before(event))
        memory.wait_for_stop(event, source.path)
    else:
        work.format(formatter, [source], _text_before(event))
        memory.settle(event, source.path)
    return work.outcome.decision()


def at_stop(event: Event, options: Options, files: list[str]) -> Decision:
    work = _Work(event, options, STOP_SECONDS)
    batches: dict[tuple[str, ...], tuple[Formatter, list[Source]]] = {}
    seen = set()
    for file in files:
        if work.runner.is_out_of_time:
            work.outcome.tell_once(f"format stopped after {STOP_SECONDS} seconds, with files left.")
            break
        found = work.prepare(file)
        if not found or found[0].path in seen or memory.is_settled(event, found[0].path):
            continue
        source, formatter = found
        seen.add(source.path)
        if formatter.takes_many:
            key = (formatter.name, formatter.cwd, *formatter.program, *formatter.flags)
            batches.setdefault(key, (formatter, []))[1].append(source)
        else:
            work.format(formatter, [source])
    for formatter, batch in batches.values():
        for start in range(0, len(batch), MAX_BATCH):
            work.format(formatter, [one for one in batch[start : start + MAX_BATCH] if one.load()])
    for file in work.outcome.files:
        memory.settle(event, file)
    return work.outcome.decision()


class _Work:
    def __init__(self, event: Event, options: Options, seconds: float) -> None:
        self.event = event
        self.options = options
        self.runner = Runner(options.get("timeout", DEFAULT_TIMEOUT), event.started + seconds)
        self.outcome = Outcome(event)

    def prepare(self, file: str) -> tuple[Source, Formatter] | None:
        source = sources.of(file, self.event, self.options)
        formatter = source and choice.choose(source, self.event, self.options)
        if not source or not formatter or (formatter.basis == USUAL and not formatter.program):
            return None
        if source.load() and (formatter.entry.get("configured") or _is_utf8(source.content)):
            return source, formatter
        return None

    def format(
        self, formatter: Formatter, batch: list[Source], before: bytes | None = None
    ) -> None:
        """`before` is the text that the edit replaced; without it, the committed text counts."""
        if not formatter.program:
            self.outcome.missing(formatter)
            return
        self.outcome.files += [source.path for source in batch]
        welcome = [source for source in batch if self._is_welcome(formatter, source, before)]
        if welcome:
            self._rewrite(formatter, welcome, before)

    def _is_welcome(self, formatter: Formatter, source: Source, before: bytes | None) -> bool:
        if style.project_differs(formatter, source, self.runner, self.event):
            self.outcome.rule = "other-style"
            return False
        asks = self.options.get("skip_unformatted") and formatter.filter
        if asks and style.was_unformatted(formatter, source, before, self.runner):
            self.outcome.rule = "was-unformatted"
            return False
        return True

    def _rewrite(self, formatter: Formatter, batch: list[Source], before: bytes | None) -> None:
        done = self.runner.rewrite(formatter, batch)
        if done.status == 0:
            self._undo_in_old_code(formatter, batch, before)
        elif done.status is None or len(batch) == 1:
            self._report(formatter, batch[0], done)
        else:
            # Halving finds the broken file in a few runs, and formats the others.
            for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                self._rewrite(formatter, half, before)

    def _report(self, formatter: Formatter, source: Source, done: Finished) -> None:
        """A template or a fixture that never parsed is no reason to prolong the turn."""
        if self.outcome.tool_failed(formatter, source, done):
            return
        old = source.committed() if self.event.name == "Stop" and formatter.filter else None
        if not old or self.runner.filtered(formatter, source.path, old).status == 0:
            self.outcome.file_failed(formatter, source, done)

    def _undo_in_old_code(
        self, formatter: Formatter, batch: list[Source], before: bytes | None
    ) -> None:
        if formatter.filter or not (
            self.options.get("skip_unformatted") or formatter.basis == USUAL
        ):
            return
        for source in batch:
            if style.old_lines_changed(source, before):
                sources.overwrite(source.path, source.content)
                self.outcome.rule = "was-unformatted"


def _text_before(event: Event) -> bytes | None:
    response = event.payload.get("tool_response")
    if not isinstance(response, dict):
        return None
    text = response.get("originalFile", response.get("original_file"))
    return text.encode("utf-8", "replace") if isinstance(text, str) else None


def _is_utf8(content: bytes) -> bool:
    """Formatters refuse any other text or, worse, replace the bytes that they cannot read."""
    return content.decode("utf-8", "replace").encode() == content
