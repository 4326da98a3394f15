"""Proposes the tools in the languages' table that a package shows it has."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hookgen.detection import dependencies, fitness
from hookgen.detection.choice import PassedOver
from hookgen.detection.knowledge import CheckOptions, Knowledge, KnownLanguage, KnownTool
from hookgen.detection.packages import Package
from hookgen.detection.proposal import Proposal
from hookgen.detection.tree import Tree, parents


def find(tree: Tree, package: Package, passed_over: list[PassedOver]) -> Iterator[Proposal]:
    """Yield the package's tools. One that the project does not install adds to `passed_over`."""
    language, folder = tree.known.languages[package.language], package.folder
    installed = {
        name
        for name, check in language.checks.items()
        if check.package and dependencies.has(tree, folder, check.package)
    }
    # With no lock file and none of its tools listed, a project has them installed by hand.
    locks = (file for above in parents(folder) for file in tree.glob(above, "*[.-]lock*"))
    is_managed = installed or any(map(tree.text, locks))
    seen = set()
    for name, check in language.checks.items():
        file = _evidence(tree, folder, check)
        if not file or check.unless in seen:
            continue
        tool = check.needs.get("tool", name)
        is_member = folder and language.links
        if check.cost == fitness.TESTS and is_member and not _has_tests(tree, folder):
            continue
        is_unlisted = is_managed and check.package and name not in installed
        if is_unlisted and not dependencies.is_in_project(tree, folder, tool):
            note = f"{tool} is not proposed as a check: the project does not install it."
            passed_over.append(PassedOver(note, {tool}, []))
            continue
        seen.add(name)
        needs = {"files": check.needs["files"]} if check.built else {}
        check = replace(check, run=_form(tree, folder, check))
        made = _proposal(package.language, name, check, needs, package.commands.exec)
        yield replace(made, folder=folder, file=file)


def usual(known: Knowledge, language: str) -> Iterator[Proposal]:
    """Yield a language's usual checks, each dormant until the project has its tool."""
    for name, check in known.languages[language].checks.items():
        if check.usual:
            needs = check.needs if check.usual is True else check.usual
            yield _proposal(language, name, check, needs)


def sign_in_commands(language: KnownLanguage, name: str) -> str:
    """Return an expression for a command that runs this check's tool."""
    lines = {key: check.run.split() for key, check in language.checks.items()}
    program, *rest = lines.pop(name)
    # Such as `go vet` and `go test`.
    verb = rest[:1] if any(words[0] == program for words in lines.values()) else []
    words = " +".join(map(re.escape, [program.rpartition("/")[2], *verb]))
    return rf"(?<![\w.-]){words}(?![\w./-])"


def _proposal(
    language: str, name: str, check: KnownTool, needs: CheckOptions, prefix: str = ""
) -> Proposal:
    keys: CheckOptions = {"needs": needs, "env": check.env}
    for key, command in (("fix", check.fix), ("whole", check.whole)):
        if command and "{files}" in check.run:
            keys[key] = f"{prefix} {command}".strip()
    run = f"{prefix} {check.run}".strip()
    checkers = [fitness.Checker(check.needs.get("tool", name), language, check.cost)]
    return Proposal(language, "", name, run, check.cost, "", keys, check.paths, checkers=checkers)


def _has_tests(tree: Tree, folder: str) -> bool:
    """A workspace often keeps its members' tests at its top."""
    inside = (place for place in tree.names if f"{place}/".startswith(f"{folder}/"))
    names = (f"{place[len(folder) :]}/{name}" for place in inside for name in tree.names[place])
    return any("test" in name or "spec" in name for name in names)


def _evidence(tree: Tree, folder: str, check: KnownTool) -> str:
    """Return the file that shows a tool: one that its check needs, or else a further sign."""
    files = dict.fromkeys(check.needs.get("files", []), "")
    texts = {file: re.escape(text) for file, text in check.needs.get("contains", {}).items()}
    needed = [tree.sign(folder, signs) for signs in (files, texts) if signs]
    sign = needed[-1] if all(needed) else tree.sign(folder, check.signs)
    return sign.file if sign else ""


def _form(tree: Tree, folder: str, check: KnownTool) -> str:
    for form in check.forms:
        if sign := tree.sign(folder, form["signs"]):
            return str(form["run"]).format(*sign.captured, files="{files}")
    return check.run
