"""A check that detection proposes, and how proposals become the gate's configuration."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from hookgen.detection.fitness import Checker

# A check, or its `needs`, on its way to the gate's configuration.
CheckOptions = dict[str, Any]


@dataclass
class Proposal:
    language: str
    folder: str
    name: str
    run: str
    cost: int
    # The file that it was found in.
    file: str = ""

    # These go to the configuration as they are. docs/gate.md explains them.
    whole: str = ""
    fix: str = ""
    paths: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    needs: CheckOptions = field(default_factory=dict)
    prose: bool = False
    alone: bool = False
    timeout: int = 0

    # The commands that it leads to, and the checking programs among them.
    lines: Sequence[str] = ()
    checkers: Sequence[Checker] = ()
    # It runs the scripts of a whole workspace, as turbo does.
    covers_members: bool = False
    is_from_ci: bool = False
    # It runs the commands of the previous proposal one by one, if that one did not pass.
    is_backup: bool = False
    # Why it is offered unticked.
    caution: str = ""

    def costs_for(self, language: str) -> set[int]:
        """Return the kinds of check that it runs on a language. A spell checker runs none."""
        if not self.checkers:
            return {self.cost}
        # Gradle is listed under Java, and checks Kotlin too.
        known = {language, "java"} if language == "kotlin" else {language}
        return {checker.cost for checker in self.checkers if checker.language in known}


@dataclass(frozen=True)
class PassedOver:
    """A check that is not proposed: the `note` for the user, and what it would have run."""

    note: str
    tools: set[str]
    lines: list[str]


def named(proposals: list[Proposal]) -> dict[str, Proposal]:
    """Give each command a name of its own. Languages that share a command share its check."""
    found: dict[str, Proposal] = {}
    taken, is_repeat = set(), False
    for proposal in proposals:
        # A backup is kept or dropped with the proposal before it.
        if not proposal.is_backup:
            is_repeat = (proposal.folder, proposal.run) in taken
            taken.add((proposal.folder, proposal.run))
        if is_repeat:
            continue
        name = stem = re.sub("[/:]", "-", f"{proposal.folder}-{proposal.name}".lstrip("-"))
        numbers = itertools.count(2)
        while name in found:
            name = f"{stem}-{next(numbers)}"
        found[name] = proposal
    return found


def as_options(proposals: dict[str, Proposal], keys: set[str]) -> dict[str, CheckOptions]:
    """Return the value of `gate.checks`, with only those of the gate's `keys` that have a value."""
    checks: dict[str, CheckOptions] = {}
    previous = ""
    for name, proposal in proposals.items():
        values = vars(proposal) | {"cwd": proposal.folder, "origin": proposal.file}
        if proposal.is_backup:
            values["backs_up"] = previous
        checks[name] = {key: value for key, value in values.items() if value and key in keys}
        previous = name
    return checks


def anchored(folder: str) -> str:
    """Return the pattern for exactly this folder, from the project's top."""
    return "/" + re.sub(r"[\[*?]", r"\\\g<0>", folder) + "/"
