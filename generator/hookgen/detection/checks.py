"""Proposes the gate's checks from what each package already has."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from hookgen.detection import links, scripts
from hookgen.detection.knowledge import Entry, Knowledge
from hookgen.detection.packages import Package
from hookgen.detection.tree import Tree, parents

# More than this would bury the configuration file. The ones nearest the root are kept.
MAX_PACKAGES = 30
LINT = 1


@dataclass(frozen=True)
class Proposal:
    """`file` is the evidence. `apart` are the subfolders that have such a check of their own, and
    `uses` the folders of the packages that it depends on.
    """

    language: str
    folder: str
    name: str
    run: str
    cost: int
    file: str = ""
    needs: Entry = field(default_factory=dict)
    apart: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()


def propose(tree: Tree, packages: list[Package]) -> list[Proposal]:
    nearest = sorted(packages, key=lambda package: len(parents(package.folder)))
    with_checks = filter(None, (_of_package(tree, package, packages) for package in nearest))
    found = [one for proposals in islice(with_checks, MAX_PACKAGES) for one in proposals]
    return [replace(one, apart=_covered_below(one, found)) for one in found]


def unreadable_scripts(tree: Tree, packages: list[Package]) -> Iterator[str]:
    for package in packages:
        if posixpath.basename(package.file) == tree.known.languages[package.language].get(
            "scripts"
        ):
            try:
                json.loads(tree.text(package.file))
            except (ValueError, RecursionError) as error:
                yield f"{package.file} is not JSON ({error}), so its scripts are not proposed."


def usual(known: Knowledge, language: str) -> Iterator[Proposal]:
    """A language's usual checks, each dormant until the project has its tool."""
    for name, check in known.languages[language]["checks"].items():
        if wanted := check.get("usual"):
            needs = check["needs"] if wanted is True else wanted
            yield Proposal(language, "", name, check["run"], check["cost"], needs=needs)


def as_options(known: Knowledge, proposals: list[Proposal]) -> dict[str, Entry]:
    """The value of `gate.checks`. Languages that share a command share its check."""
    checks: dict[str, Entry] = {}
    names: dict[tuple[str, str], str] = {}
    for one in proposals:
        name = f"{one.folder}-{one.name}".lstrip("-").replace("/", "-")
        name = f"{name}-{one.language}" if name in checks else name
        name = names.setdefault((one.folder, one.run), name)
        check = checks.setdefault(name, {"run": one.run, "paths": [], "cost": one.cost})
        check["paths"] = list(dict.fromkeys(check["paths"] + _paths(known, one)))
        if one.folder:
            check["cwd"] = one.folder
        if one.needs:
            check["needs"] = one.needs
        if env := known.languages[one.language]["checks"].get(one.name, {}).get("env"):
            check["env"] = env
    return checks


def _paths(known: Knowledge, proposal: Proposal) -> list[str]:
    """A package's whole folder; at the root, which all share, only the language's files."""
    language = known.languages[proposal.language]
    own = [*language["files"], *language.get("also", []), *language["markers"]]
    if proposal.folder:
        own = [_anchored(one) for one in (proposal.folder, *proposal.uses)]
    return list(dict.fromkeys([*own, *(f"!{_anchored(one)}" for one in proposal.apart)]))


def _anchored(folder: str) -> str:
    return "/" + re.sub(r"[\[*?]", r"\\\g<0>", folder) + "/"


def _covered_below(proposal: Proposal, everything: list[Proposal]) -> tuple[str, ...]:
    alike = (
        one.folder
        for one in everything
        if (one.language, one.cost) == (proposal.language, proposal.cost)
    )
    return tuple(dict.fromkeys(one for one in alike if proposal.folder in parents(one)[1:]))


def _of_package(tree: Tree, package: Package, packages: list[Package]) -> list[Proposal]:
    """For each cost, the first source that has any: scripts, known tools, make targets."""
    found: list[Proposal] = []
    scripted = _scripts(tree, package, packages)
    for source in (scripted, _tools(tree, package), _make_targets(tree, package)):
        taken = {one.cost for one in found}
        found += [one for one in source if one.cost not in taken]
    # Another package's change can break types and tests here, but not lint.
    uses = links.used_by(tree, package, packages) if found else ()
    found = [replace(one, uses=uses) if one.cost > LINT else one for one in found]
    return sorted(found, key=lambda one: one.cost)


def _scripts(tree: Tree, package: Package, packages: list[Package]) -> Iterator[Proposal]:
    language = tree.known.languages[package.language]
    if "scripts" not in language or not package.manager:
        return
    manager = language["managers"][package.manager]
    file = posixpath.join(package.folder, language["scripts"])
    members = (
        tree.text(one.file)
        for one in packages
        if one.language == package.language and package.folder in parents(one.folder)[1:]
    )
    for cost, name, flag in scripts.from_manifest(tree.text(file), members):
        words = [manager["script"].format(script=name), flag and manager.get("before_flags"), flag]
        run = " ".join(word for word in words if word)
        yield Proposal(package.language, package.folder, name.replace(":", "-"), run, cost, file)


def _tools(tree: Tree, package: Package) -> Iterator[Proposal]:
    language = tree.known.languages[package.language]
    prefix = language.get("managers", {}).get(package.manager, {}).get("exec", "")
    seen = set()
    for name, check in language["checks"].items():
        file = _evidence(tree, package.folder, check)
        if not file or check.get("unless") in seen:
            continue
        seen.add(name)
        run = _form(tree, package.folder, check)
        needs = {"files": check["needs"]["files"]} if check.get("built") else {}
        run = f"{prefix} {run}".strip()
        yield Proposal(package.language, package.folder, name, run, check["cost"], file, needs)


def _evidence(tree: Tree, folder: str, check: Entry) -> str:
    """The file that shows that a package has a check: what the check needs, or a further sign."""
    files = dict.fromkeys(check["needs"].get("files", []), "")
    texts = {file: re.escape(text) for file, text in check["needs"].get("contains", {}).items()}
    needed = [tree.sign(folder, signs) for signs in (files, texts) if signs]
    sign = needed[-1] if all(needed) else tree.sign(folder, check.get("signs", {}))
    return sign.file if sign else ""


def _form(tree: Tree, folder: str, check: Entry) -> str:
    for form in check.get("forms", []):
        if sign := tree.sign(folder, form["signs"]):
            return str(form["run"]).format(*sign.captured)
    return str(check["run"])


def _make_targets(tree: Tree, package: Package) -> Iterator[Proposal]:
    for file in tree.glob(package.folder, "Makefile"):
        for cost, name in scripts.from_makefile(tree.text(file)):
            run = f"make {name}"
            yield Proposal(package.language, package.folder, f"make-{name}", run, cost, file)
