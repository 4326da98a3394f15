"""What detection found in one project, and the call that finds it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookgen import BUNDLE
from hookgen.detection import checks, formatters, packages, tools
from hookgen.detection.knowledge import Knowledge
from hookgen.detection.proposal import Proposal, as_options
from hookgen.detection.tree import Tree


@dataclass(frozen=True)
class Finding:
    """`kind` is language, package manager, formatter or check; `file` is what shows it."""

    kind: str
    value: str
    file: str


@dataclass(frozen=True)
class Detection:
    """Paths are relative, with forward slashes. `packages` are the subfolders that hold one.

    `problems` are sentences for the user, about what was not proposed and why.
    """

    known: Knowledge
    files: list[str]
    languages: list[str]
    findings: list[Finding]
    packages: list[str]
    proposals: list[Proposal]
    problems: list[str]

    def checks(self, languages: list[str]) -> dict[str, dict[str, Any]]:
        """`gate.checks` for these languages. One with no files yet gets its usual ones, dormant."""
        found = [one for one in self.proposals if one.language in languages]
        absent = [language for language in languages if language not in self.languages]
        found += [one for name in absent for one in tools.usual(self.known, name)]
        return as_options(self.known, found)


def detect(root: Path, template: Path = BUNDLE) -> Detection:
    """What a project shows, by the tables of the template that it will get its hooks from."""
    tree = Tree(root, Knowledge.load(template))
    found = packages.find(tree)
    notes: list[str] = []
    proposals = checks.propose(tree, found, notes)
    findings = [
        *(Finding("language", tree.known.languages[p.language]["title"], p.file) for p in found),
        *(Finding("package manager", p.manager, p.manager_file) for p in found if p.manager),
        *(Finding("formatter", name, file) for name, file in formatters.find(tree, found)),
        *(Finding("check", one.run, one.file) for one in proposals),
    ]
    first: dict[tuple[str, ...], Finding] = {}
    for one in findings:
        first.setdefault((one.kind, one.value, one.file if one.kind == "check" else ""), one)
    return Detection(
        known=tree.known,
        files=tree.files,
        languages=list(dict.fromkeys(package.language for package in found)),
        findings=list(first.values()),
        packages=sorted({package.folder for package in found} - {""}),
        proposals=proposals,
        problems=list(dict.fromkeys(notes)),
    )
