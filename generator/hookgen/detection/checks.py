"""Proposes the gate's checks: those of the project's CI, or else its tasks and its tools."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from hookgen.detection import ci, commit_hooks, entry_points, fitness, tools
from hookgen.detection.choice import PassedOver
from hookgen.detection.fitness import LINT, TESTS
from hookgen.detection.links import Links
from hookgen.detection.packages import Package
from hookgen.detection.proposal import Proposal, anchored
from hookgen.detection.runners import TaskFiles
from hookgen.detection.tree import Tree, parents
from recipes.gate import services

# More than this would bury the configuration file. The ones nearest the root are kept.
MAX_PACKAGES = 30


def propose(tree: Tree, packages: list[Package], notes: list[str]) -> list[Proposal]:
    """What is passed over, and why, adds to `notes`."""
    links = Links(tree, packages)
    files = TaskFiles(tree, packages, links.used)
    passed_over: list[PassedOver] = []
    found = ci.find(files, packages, passed_over, notes)
    hooks = commit_hooks.find(tree, packages[0].language, notes) if packages else []
    # What CI or pre-commit runs in a way that a check cannot. The table has another way.
    wanted = "\n".join(line for step in passed_over for line in step.lines)
    wanted += "" if hooks else tree.text(commit_hooks.FILE).replace("-check", " check")
    with_checks = 0
    for package in sorted(packages, key=lambda package: len(parents(package.folder))):
        own = _of_package(files, package, found, wanted, [] if package.folder else passed_over)
        found += sorted(own, key=lambda proposal: proposal.cost)
        with_checks += bool(own)
        if with_checks == MAX_PACKAGES:
            break
    found = [_completed(tree, links, packages, proposal, found) for proposal in found]
    running = {checker.name for proposal in found for checker in proposal.checkers}
    notes += [step.note for step in passed_over if not step.tools or not step.tools <= running]
    notes += [*files.problems, *_generators(tree)]
    return found + hooks


def _of_package(
    files: TaskFiles, package: Package, earlier: list[Proposal], wanted: str, said: list[PassedOver]
) -> list[Proposal]:
    """Return the package's tasks and tools, less those that an earlier proposal stands for."""
    above = [proposal for proposal in earlier if _covers(proposal, package)]
    covered = {cost for proposal in above for cost in proposal.costs_for(package.language)}
    # Tests that CI runs in a subfolder are not run again from above.
    below = [item for item in earlier if item.is_from_ci and package.folder in parents(item.folder)]
    covered |= {TESTS for proposal in below if TESTS in proposal.costs_for(package.language)}
    follows_ci = any(item.is_from_ci and item.costs_for(package.language) for item in above)
    # A linter that CI does not run would send back work that the project accepts.
    missing = ({TESTS} if follows_ci else set(fitness.COSTS.values())) - covered
    has_ci = any(proposal.is_from_ci for proposal in above)
    said = [] if has_ci else said
    found = entry_points.find(files, package, said) if missing else []
    found = [task for task in found if task.cost in missing]
    if has_ci:
        found = [task for task in found if task.checkers and task.costs_for(package.language)]
    missing -= {task.cost for task in found if task.costs_for(package.language)}
    running = "\n".join(line for proposal in above + found for line in proposal.lines)
    language = files.tree.known.languages[package.language]
    for tool in tools.find(files.tree, package, said):
        sign, entry = tools.sign_in_commands(language, tool.name), language["checks"][tool.name]
        # A Makefile beside CMake's files is seldom what runs the tests.
        is_wanted = tool.cost in missing or entry.get("built") or re.search(sign, wanted)
        if is_wanted and not re.search(sign, running):
            found.append(tool)
    return found


def _covers(proposal: Proposal, package: Package) -> bool:
    """Whether CI runs it at or above a package, or it runs a workspace that has the package."""
    if proposal.folder not in parents(package.folder):
        return False
    has_own_lock = package.manager_file != package.file and package.manager_file.startswith(
        f"{package.folder}/"
    )
    return proposal.is_from_ci or (proposal.covers_members and not has_own_lock)


def _completed(
    tree: Tree, links: Links, packages: list[Package], proposal: Proposal, found: list[Proposal]
) -> Proposal:
    """Add what triggers a check, and whether it reaches a service."""
    key = (proposal.language, proposal.folder)
    package = next((item for item in packages if (item.language, item.folder) == key), None)
    # Another package's change can break types and tests here, but not lint.
    uses = links.used_by(package) if package and proposal.cost > LINT else ()
    watches = [anchored(folder) for folder in uses]
    if package and package.manager_file and not package.manager_file.startswith(package.folder):
        watches.append(anchored(package.manager_file).rstrip("/"))
    apart = [
        other.folder
        for other in found
        if other.cost == proposal.cost
        and proposal.folder in parents(other.folder)[1:]
        and other.folder not in uses
        and not (proposal.is_from_ci and proposal.costs_for(other.language))
    ]
    keys, caution = proposal.keys, proposal.caution
    is_test = fitness.may_test(proposal.checkers)
    has_prose_tests = is_test and tree.sign(proposal.folder, fitness.TABLE["tests_of_prose"])
    if has_prose_tests or fitness.shows(fitness.TABLE["reads_prose"], "\n".join(proposal.lines)):
        keys = keys | {"prose": True}
    if is_test and not caution:
        caution = services.sign(str(tree.root), proposal.folder, ask_ci=not proposal.is_from_ci)
    return replace(
        proposal, keys=keys, caution=caution, watches=(*watches,), apart=(*dict.fromkeys(apart),)
    )


def _generators(tree: Tree) -> Iterator[str]:
    """These rewrite files and may download, so the user decides."""
    for name, generator in tree.known.places.get("generators", {}).items():
        if sign := tree.sign("", generator["signs"]):
            check = f'"{name}": {json.dumps(generator["check"])}'
            yield f"To keep the code from {sign.file} up to date, add to gate.checks: {check}"
