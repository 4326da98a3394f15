"""Proposes the tools in the languages' table that a package shows it has."""

import re
from collections.abc import Iterator

from hookgen.detection import dependencies, fitness
from hookgen.detection.choice import PassedOver
from hookgen.detection.knowledge import Entry, Knowledge
from hookgen.detection.packages import Package
from hookgen.detection.proposal import Proposal
from hookgen.detection.tree import Tree, parents


def find(tree: Tree, package: Package, passed_over: list[PassedOver]) -> Iterator[Proposal]:
    """A tool that the project does not install adds to `passed_over`."""
    language = tree.known.languages[package.language]
    folder, checks = package.folder, language["checks"]
    prefix = language.get("managers", {}).get(package.manager, {}).get("exec", "")
    installed = {
        name
        for name, check in checks.items()
        if "package" in check and dependencies.has(tree, folder, check["package"])
    }
    # With no lock file and none of its tools listed, a project has them installed by hand.
    locks = (file for above in parents(folder) for file in tree.glob(above, "*[.-]lock*"))
    is_managed = installed or any(map(tree.text, locks))
    seen = set()
    for name, check in checks.items():
        file = _evidence(tree, folder, check)
        if not file or check.get("unless") in seen:
            continue
        tool = check["needs"].get("tool", name)
        is_member = folder and "links" in language
        if check["cost"] == fitness.TESTS and is_member and not _has_tests(tree, folder):
            continue
        is_unlisted = is_managed and "package" in check and name not in installed
        if is_unlisted and not dependencies.is_in_project(tree, folder, tool):
            note = f"{tool} is not proposed as a check: the project does not install it."
            passed_over.append(PassedOver(note, {tool}, []))
            continue
        seen.add(name)
        needs = {"files": check["needs"]["files"]} if check.get("built") else {}
        run = _form(tree, folder, check)
        yield _proposal(package.language, name, check, run, needs, prefix, folder, file)


def usual(known: Knowledge, language: str) -> Iterator[Proposal]:
    """A language's usual checks, each dormant until the project has its tool."""
    for name, check in known.languages[language]["checks"].items():
        if wanted := check.get("usual"):
            needs = check["needs"] if wanted is True else wanted
            yield _proposal(language, name, check, check["run"], needs)


def sign_in_commands(language: Entry, name: str) -> str:
    """An expression for a command that runs this check's tool."""
    lines = {key: check["run"].split() for key, check in language["checks"].items()}
    program, *rest = lines.pop(name)
    # Such as `go vet` and `go test`.
    verb = rest[:1] if any(words[0] == program for words in lines.values()) else []
    words = " +".join(map(re.escape, [program.rpartition("/")[2], *verb]))
    return rf"(?<![\w.-]){words}(?![\w./-])"


def _proposal(
    language: str, name: str, check: Entry, run: str, needs: Entry,
    prefix: str = "", folder: str = "", file: str = "",
) -> Proposal:  # fmt: skip
    keys: Entry = {
        key: value for key, value in (("needs", needs), ("env", check.get("env"))) if value
    }
    if "{files}" in run:
        keys |= {key: f"{prefix} {check[key]}".strip() for key in ("fix", "whole") if key in check}
    run, takes = f"{prefix} {run}".strip(), tuple(check.get("paths", ()))
    checkers = (fitness.Checker(check["needs"].get("tool", name), language, check["cost"]),)
    return Proposal(
        language, folder, name, run, check["cost"], file, keys, takes, checkers=checkers
    )


def _has_tests(tree: Tree, folder: str) -> bool:
    """A workspace often keeps its members' tests at its top."""
    inside = (place for place in tree.names if f"{place}/".startswith(f"{folder}/"))
    names = (f"{place[len(folder) :]}/{name}" for place in inside for name in tree.names[place])
    return any("test" in name or "spec" in name for name in names)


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
            return str(form["run"]).format(*sign.captured, files="{files}")
    return str(check["run"])
