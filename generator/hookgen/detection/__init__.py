"""Reads a project's languages, package managers, formatters and checks from its own files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from hookgen import BUNDLE
from hookgen.detection import packages, tools
from hookgen.detection.checks import Proposer
from hookgen.detection.knowledge import CheckOptions, Knowledge
from hookgen.detection.proposal import Proposal, as_options, named
from hookgen.detection.tree import Tree, parents
from recipes._tools import tables, tool
from recipes._tools.source import SettingsFiles


@dataclass(frozen=True)
class Evidence:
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
    findings: list[Evidence]
    packages: list[str]
    proposals: list[Proposal]
    problems: list[str]

    def checks(self, languages: list[str]) -> dict[str, CheckOptions]:
        """Return `gate.checks`. A language with no files yet gets its usual checks, dormant."""
        return as_options(self.known, self._named(languages))

    def cautions(self, languages: list[str]) -> dict[str, str]:
        """Return the names of the checks to offer unticked, each with the reason."""
        return {name: item.caution for name, item in self._named(languages).items() if item.caution}

    def has_file_matching(self, pattern: str) -> bool:
        # Matching every file against every pattern takes seconds in a large repository.
        literal = max(re.split(r"\[.*?\]|[*?/]", pattern), key=len)
        spec = GitIgnoreSpec.from_lines([pattern])
        return any(spec.match_file(file) for file in self.files if literal in file)

    def _named(self, languages: list[str]) -> dict[str, Proposal]:
        found = [proposal for proposal in self.proposals if proposal.language in ("", *languages)]
        absent = [language for language in languages if language not in self.languages]
        return named(found + [check for name in absent for check in tools.usual(self.known, name)])


def detect(root: Path, template: Path = BUNDLE) -> Detection:
    """Read the project at `root`, with the tables of the template that its hooks will come from."""
    tree = Tree(root, Knowledge(template))
    found = packages.find(tree)
    proposals = Proposer(tree, found).propose()
    findings = [
        *(Evidence("language", tree.known.languages[p.language].title, p.file) for p in found),
        *(Evidence("package manager", p.manager, p.manager_file) for p in found if p.manager),
        *_formatters(tree, found),
        *(Evidence("check", p.run, p.file) for p in proposals if not p.is_stand_in),
    ]
    first: dict[tuple[str, ...], Evidence] = {}
    for item in findings:
        first.setdefault((item.kind, item.value, item.file if item.kind == "check" else ""), item)
    return Detection(
        known=tree.known,
        files=tree.files,
        languages=list(dict.fromkeys(package.language for package in found)),
        findings=list(first.values()),
        packages=sorted({package.folder for package in found} - {""}),
        proposals=proposals,
        problems=list(dict.fromkeys(tree.notes)),
    )


def _formatters(tree: Tree, found: list[packages.Package]) -> Iterator[Evidence]:
    """Yield what `format` would choose for each package, and for files of no language."""
    table = {name: tables.Entry(name, row) for name, row in tree.known.formatters.items()}
    contests = [(item.folder, tree.known.languages[item.language].formatters) for item in found]
    contests += [("", [name, *entry.yields_to]) for name, entry in table.items() if entry.files]
    settings = SettingsFiles()
    for folder, names in contests:
        entries = {name: entry for name, entry in table.items() if name in names}
        chain = [str(tree.root / above) for above in parents(folder)]
        if winner := tool.shown(entries, settings, chain):
            entry, sign, _ = winner
            file = Path(sign.file).relative_to(tree.root).as_posix()
            yield Evidence("formatter", entry.name, file)
