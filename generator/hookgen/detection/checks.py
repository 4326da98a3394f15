"""Proposes the gate's checks: each package's entry points, then the tools that those leave out."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from hookgen.detection import commit_hooks, entry_points, fitness, tools
from hookgen.detection.entry_points import EntryPoint
from hookgen.detection.knowledge import Entry
from hookgen.detection.links import Links
from hookgen.detection.packages import Package
from hookgen.detection.proposal import LINT, Proposal, anchored, full_name
from hookgen.detection.runners import TaskFiles
from hookgen.detection.tree import Tree, parents

# More than this would bury the configuration file. The ones nearest the root are kept.
MAX_PACKAGES = 30
# golangci-lint shows three of a kind, unless told otherwise.
_STOPS_EARLY = r"\s(?:-failfast|--fail-fast|--bail)\b|golangci-lint run(?!.*--max-same-issues)"


def propose(tree: Tree, packages: list[Package], notes: list[str]) -> list[Proposal]:
    """What is passed over, and why, adds to `notes`."""
    links = Links(tree, packages)
    files = TaskFiles(tree, packages, links.used)
    found: list[Proposal] = []
    covered: set[tuple[Package, int]] = set()
    with_checks = 0
    for package in sorted(packages, key=lambda package: len(parents(package.folder))):
        said: list[str] = []
        entries = entry_points.find(tree, files, package, said)
        costs = [one.proposal.cost for one in entries if one.covers_members]
        members = [one for one in packages if _is_member(one, package)] if costs else []
        proposals = [_watching(one, members) for one in entries]
        proposals += _beside(tree, package, entries, said)
        proposals = [one for one in proposals if (package, one.cost) not in covered]
        covered |= {(member, cost) for member in members for cost in costs}
        notes += said if not package.folder else []
        # Another package's change can break types and tests here, but not lint.
        uses = links.used_by(package) if proposals else ()
        proposals = [replace(one, uses=uses) if one.cost > LINT else one for one in proposals]
        found += sorted(proposals, key=lambda one: one.cost)
        with_checks += bool(proposals)
        if with_checks == MAX_PACKAGES:
            break
    found = [replace(one, apart=_covered_below(one, found)) for one in found]
    notes += [*files.problems, *_generators(tree)]
    return found + (commit_hooks.find(tree, packages[0].language, notes) if packages else [])


def _is_member(member: Package, top: Package) -> bool:
    """A package below with a lock file of its own is not in the workspace."""
    same_build = (member.language, member.manager_file) == (top.language, top.manager_file)
    is_bare = member.language == top.language and member.manager_file == member.file
    return (same_build or is_bare) and top.folder in parents(member.folder)[1:]


def _watching(entry: EntryPoint, members: list[Package]) -> Proposal:
    """A workspace's task runs on any change to a member."""
    folders = dict.fromkeys(anchored(parents(one.folder)[-2]) for one in members)
    more = tuple(folders) if entry.covers_members else ()
    return replace(entry.proposal, watches=(*entry.proposal.watches, *more))


def _beside(
    tree: Tree, package: Package, entries: list[EntryPoint], notes: list[str]
) -> Iterator[Proposal]:
    """The package's tools that no entry point runs, and stand-ins for one that may not get to."""
    language = tree.known.languages[package.language]
    for tool in tools.find(tree, package, notes):
        sign = tools.sign_in_commands(language, tool.name)
        running = [one for one in entries if any(re.search(sign, line) for line in one.commands)]
        alike = [
            one
            for one in entries
            if one.proposal.cost == tool.cost and not _is_for_others(tree, language, one)
        ]
        entry = next(iter(running + alike), None)
        if running and "{files}" not in tool.run:
            tool = _as_run_there(running[0], tool, sign)
        if not entry:
            yield tool
        elif running and not entry.covers_members and all(_hides(one, sign) for one in running):
            backed = full_name(package.folder, entry.proposal.name)
            yield replace(tool, keys=tool.keys | {"backs_up": backed})
        elif entry.optional:
            needs = tool.keys.get("needs", {}) | {"without": entry.optional}
            yield replace(tool, keys=tool.keys | {"needs": needs})


def _hides(entry: EntryPoint, sign: str) -> bool:
    """A task stops at its first failure, so an old one would hide this tool's new one."""
    first = next(line for line in entry.commands if re.search(f"{sign}|{fitness.CHECKER}", line))
    return not re.search(sign, first) or bool(re.search(_STOPS_EARLY, first))


def _as_run_there(entry: EntryPoint, tool: Proposal, sign: str) -> Proposal:
    """The tool with the task's arguments, where they do not depend on the runner."""
    plain = rf"(?:uv run (?:--[\w-]+ )*)?({sign}[\w ./=:,'\"()-]*)"
    lines = [found[1] for line in entry.commands if (found := re.fullmatch(plain, line))]
    moves = any(line.startswith("cd ") for line in entry.commands)
    if len(lines) != 1 or moves or re.search(_STOPS_EARLY, lines[0]):
        return tool
    env = fitness.offline(lines)
    run = re.split(sign, tool.run)[0] + lines[0]
    return replace(tool, run=run, keys=tool.keys | ({"env": env} if env else {}))


def _is_for_others(tree: Tree, language: Entry, entry: EntryPoint) -> bool:
    """Whether a task runs only the tools of other languages."""
    text = "\n".join(entry.commands)
    titles = {
        other["title"]
        for other in tree.known.languages.values()
        if any(re.search(tools.sign_in_commands(other, name), text) for name in other["checks"])
    }
    return bool(titles) and language["title"] not in titles


def _covered_below(proposal: Proposal, everything: list[Proposal]) -> tuple[str, ...]:
    alike = (
        one.folder
        for one in everything
        if (one.language, one.cost) == (proposal.language, proposal.cost)
    )
    return tuple(
        dict.fromkeys(
            one for one in alike if proposal.folder in parents(one)[1:] and one not in proposal.uses
        )
    )


def _generators(tree: Tree) -> Iterator[str]:
    """These rewrite files and may download, so the user decides."""
    for name, generator in tree.known.places.get("generators", {}).items():
        if sign := tree.sign("", generator["signs"]):
            check = f'"{name}": {json.dumps(generator["check"])}'
            yield f"To keep the code from {sign.file} up to date, add to gate.checks: {check}"
