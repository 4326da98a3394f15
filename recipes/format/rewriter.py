"""Rewrites the files that a formatter would change, where the project would want that."""

from __future__ import annotations

import os
import re

from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._runtime import Decision
from recipes._tools import history
from recipes._tools.runner import Reported, Run, Runner
from recipes._tools.source import Source
from recipes.format import style
from recipes.format.formatter import Formatter

MAX_LINES = 6
MAX_WIDTH = 200
MAX_FILES = 5


class Rewriter:
    def __init__(self, runner: Runner, skip_unformatted: bool) -> None:
        self._runner = runner
        self._event = runner.event
        self._skip_unformatted = skip_unformatted
        self._faults: list[str] = []

    def format(self, formatter: Formatter, changes: dict[Source, Change]) -> None:
        runner = self._runner
        if not formatter.program:
            runner.missing(formatter)
            return
        runner.files += [source.path for source in changes]
        results = formatter.apply(runner, {source: source.content for source in changes})
        unclean = {file: changes[file] for file in results if results[file] != file.content}
        if not unclean:
            return
        if style.project_differs(formatter, list(unclean), runner):
            runner.rule = "other-style"
            return
        earlier = self._earlier_states(formatter, unclean)
        for source in unclean:
            result = results[source]
            if isinstance(result, Run):
                self._report(formatter, source, result, earlier[source])
            elif self._skip_unformatted and earlier[source] != style.CLEAN:
                runner.rule = "was-unformatted"
            else:
                self._event.shared(Journal).rewrite(source.path, source.content, result)

    def decision(self) -> Decision:
        # Context at Stop sends Claude back to work, which format does once a turn at most.
        faults = [] if self._event.sent_back else self._faults[:MAX_FILES]
        decision = self._runner.decision("\n".join(faults))
        if faults and self._event.name == "Stop":
            decision.details["sent_back"] = True
        return decision

    def _earlier_states(
        self, formatter: Formatter, changes: dict[Source, Change]
    ) -> dict[Source, str]:
        """Return the state of each file before its change, or before the agent first changed it.

        The first change counts if all since is the agent's work, or if the later text is broken.
        """
        states = self._states_before(formatter, changes)
        older = {}
        for source, state in states.items():
            whole = state != style.CLEAN and history.reaching_back(self._event, changes[source])
            if whole and (state == style.REJECTED or not whole.shared):
                older[source] = whole
        for source, state in self._states_before(formatter, older).items():
            if state != style.REJECTED:
                states[source] = state
        return states

    def _states_before(
        self, formatter: Formatter, changes: dict[Source, Change]
    ) -> dict[Source, str]:
        texts = {file: history.text_before(self._event, changes[file]) for file in changes}
        return style.states(formatter, texts, self._runner)

    def _report(self, formatter: Formatter, source: Source, run: Run, earlier: str) -> None:
        """Tell Claude of a fault in the file, and the user of a fault in the formatter."""
        text = run.printed.replace("━", "")
        lines = [line.rstrip()[:MAX_WIDTH] for line in text.split("\n") if line.strip()]
        name = os.path.basename(source.path)
        is_named = re.search(rf"{re.escape(name)}[:(] ?\d", text) or formatter.is_set_up_by(source)
        if not is_named and self._runner.run(formatter, {source: b"\n"}).status != 0:
            self._runner.broken(formatter, run.cause)
        # A template or a fixture that never parsed is not Claude's fault.
        elif earlier != style.REJECTED:
            self._runner.rule = "cannot-format"
            self._event.shared(Reported).paths.add(source.path)
            heading = f"{formatter.name} could not format {source.name} (exit status {run.status}):"
            self._faults.append("\n".join([heading, *lines[:MAX_LINES]]))
