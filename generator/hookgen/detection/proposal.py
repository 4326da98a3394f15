"""A check that detection proposes, and how proposals become the gate's configuration."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from hookgen.detection.fitness import Checker
from hookgen.detection.knowledge import CheckOptions, Knowledge


@dataclass(frozen=True)
class Proposal:
    """`file` is the evidence, and `keys` are the check's further keys in the configuration.

    takes: the files that `{files}` may stand for, if not all of the language's.
    watches: the patterns that trigger it, if not every file. apart: subfolders that do not.
    lines, checkers: the commands that it leads to, and the checking programs among them.
    covers_members: it runs a whole workspace's scripts, each after the builds that it needs.
    is_stand_in: it backs up the proposal before it. caution: why it is offered unticked.
    """

    language: str
    folder: str
    name: str
    run: str
    cost: int
    file: str = ""
    keys: CheckOptions = field(default_factory=dict)
    takes: Sequence[str] = ()
    watches: Sequence[str] = ()
    apart: Sequence[str] = ()
    lines: Sequence[str] = ()
    checkers: Sequence[Checker] = ()
    covers_members: bool = False
    is_from_ci: bool = False
    is_stand_in: bool = False
    caution: str = ""

    def costs_for(self, language: str) -> set[int]:
        """Return the kinds of check that it runs on a language. A spell checker runs none."""
        if not self.checkers:
            return {self.cost}
        # Gradle is listed under Java, and checks Kotlin too.
        known = {language, "java"} if language == "kotlin" else {language}
        return {checker.cost for checker in self.checkers if checker.language in known}


def named(proposals: list[Proposal]) -> dict[str, Proposal]:
    """Give each command a name of its own. Languages that share a command share its check."""
    found: dict[str, Proposal] = {}
    taken, is_repeat = set(), False
    for proposal in proposals:
        if not proposal.is_stand_in:
            is_repeat = (proposal.folder, proposal.run) in taken
            taken.add((proposal.folder, proposal.run))
        if is_repeat:
            continue
        name = stem = re.sub("[/:]", "-", f"{proposal.folder}-{proposal.name}".lstrip("-"))
        for number in range(2, len(found) + 2):
            name = f"{stem}-{number}" if name in found else name
        found[name] = proposal
    return found


def as_options(known: Knowledge, proposals: dict[str, Proposal]) -> dict[str, CheckOptions]:
    """Return the value of `gate.checks`."""
    checks: dict[str, CheckOptions] = {}
    for name, proposal in proposals.items():
        check = {"run": proposal.run, **_patterns(known, proposal), "cost": proposal.cost}
        check |= proposal.keys | {"cwd": proposal.folder, "origin": proposal.file}
        if proposal.is_stand_in:
            check["backs_up"] = next(reversed(checks))
        checks[name] = {key: check[key] for key in check if check[key] and key in known.check_keys}
    return checks


def anchored(folder: str) -> str:
    return "/" + re.sub(r"[\[*?]", r"\\\g<0>", folder) + "/"


def _patterns(known: Knowledge, proposal: Proposal) -> dict[str, list[str]]:
    """Return what triggers a check: the files that it is given, or else what it watches."""
    folder = anchored(proposal.folder) if proposal.folder else ""
    apart = [f"!{anchored(other)}" for other in proposal.apart]
    if "{files}" not in proposal.run:
        return {"paths": [*proposal.watches, *apart]}
    if "*" in proposal.takes:
        return {"paths": ["*"], "settings": [proposal.file]}
    language, within = known.languages[proposal.language], folder and f"{folder}**/"
    files = [within + pattern for pattern in proposal.takes or language.files]
    settings = [within + name for name in (*language.also, *language.markers)]
    return {"paths": files + apart, "settings": settings + apart}
