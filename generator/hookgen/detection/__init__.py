"""Reads a project's languages, package managers, formatters and checks from its own files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from hookgen import BUNDLE, documents
from hookgen.detection import packages, tools
from hookgen.detection.checks import Proposer
from hookgen.detection.proposal import CheckOptions, Proposal, as_options, named
from hookgen.detection.tree import Tree, parents
from recipes._languages import Tables
from recipes._tools import tool


@dataclass(frozen=True)
class Evidence:
    """`kind` is language, package manager, formatter or check; `file` is what shows it."""

    kind: str
    value: str
    file: str


@dataclass(frozen=True)
class Detection:
    """Paths are relative, with forward slashes. `packages` are the subfolders with a manifest.

    `problems` are sentences for the user, about what was not proposed and why.
    """

    tree: Tree
    check_keys: set[str]
    languages: list[str]
    findings: list[Evidence]
    packages: list[str]
    proposals: list[Proposal]
    problems: list[str]

    def checks(self, languages: list[str]) -> dict[str, CheckOptions]:
        """Return `gate.checks`. A language with no files yet gets its usual checks, dormant."""
        return as_options(self._named(languages), self.check_keys)

    def cautions(self, languages: list[str]) -> dict[str, str]:
        """Return the names of the checks to offer unticked, each with the reason."""
        return {name: item.caution for name, item in self._named(languages).items() if item.caution}

    def has_file_matching(self, pattern: str) -> bool:
        # Matching every file against every pattern takes seconds in a large repository.
        literal = max(re.split(r"\[.*?\]|[*?/]", pattern), key=len)
        spec = GitIgnoreSpec.from_lines([pattern])
        files = (f"{at}/{name}" for at, names in self.tree.names.items() for name in names)
        return any(spec.match_file(file) for file in files if literal in file)

    def _named(self, languages: list[str]) -> dict[str, Proposal]:
        found = [proposal for proposal in self.proposals if proposal.language in ("", *languages)]
        for language in languages:
            if language not in self.languages:
                found += tools.usual(self.tree.known.languages[language])
        return named(found)


def detect(root: Path, template: Path = BUNDLE) -> Detection:
    """Read the project at `root`, with the tables of the template that its hooks will come from."""
    known = Tables(lambda name: documents.read_json(template / "recipes" / "_languages" / name))
    tree = Tree(root, known)
    found = packages.find(tree)
    proposals = Proposer(tree, found).propose()
    # Many packages may show the same language, manager or formatter. The first file will do.
    findings: dict[tuple[str, str], Evidence] = {}
    for item in _evidence(tree, found):
        findings.setdefault((item.kind, item.value), item)
    checks = [Evidence("check", item.run, item.file) for item in proposals if not item.is_backup]
    return Detection(
        tree=tree,
        check_keys=_check_keys(template),
        languages=list(dict.fromkeys(package.language.name for package in found)),
        findings=[*findings.values(), *dict.fromkeys(checks)],
        packages=sorted({package.folder for package in found} - {""}),
        proposals=proposals,
        problems=list(dict.fromkeys(tree.notes)),
    )


def _evidence(tree: Tree, found: list[packages.Package]) -> Iterator[Evidence]:
    for package in found:
        yield Evidence("language", package.language.title, package.file)
    for package in found:
        if package.manager.name:
            yield Evidence("package manager", package.manager.name, package.manager_file)
    # What `format` would choose for each package, and for file types of no language, such as TOML.
    table = tree.known.formatters
    choices = [(package.folder, package.language.formatters) for package in found]
    choices += [("", [name, *entry.yields_to]) for name, entry in table.items() if entry.files]
    for folder, names in choices:
        entries = {name: entry for name, entry in table.items() if name in names}
        if winner := tool.detected(entries, tree, parents(folder)):
            entry, sign, _ = winner
            yield Evidence("formatter", entry.name, sign.file)


def _check_keys(template: Path) -> set[str]:
    """Return the keys that a check may have. The gate of an older template knows fewer."""
    schema = documents.read_yaml(template / "recipes" / "gate" / "recipe.yml")
    for step in ("options", "checks", "additionalProperties", "properties"):
        schema = schema.get(step, {})
    return set(schema)
