"""Proposes the checks that the project's CI runs, word for word."""

import shutil
from collections.abc import Iterator
from dataclasses import replace

from hookgen.detection import choice, dependencies, fitness, reach, statements, workflows
from hookgen.detection.choice import PassedOver
from hookgen.detection.packages import Package
from hookgen.detection.proposal import Proposal
from hookgen.detection.runners import TaskFiles
from hookgen.detection.statements import Statement
from hookgen.detection.tree import parents
from hookgen.detection.workflows import CiJob


def find(
    files: TaskFiles, packages: list[Package], passed_over: list[PassedOver], notes: list[str]
) -> list[Proposal]:
    tree, found, seen = files.tree, [], choice.Seen()
    # Where two jobs run one command, the one that needs less decides, then ci.yml before ci-x.yml.
    for job in sorted(workflows.jobs(tree, notes), key=lambda job: (job.needs, len(job.file))):
        for check, caution in _checks(files, job, passed_over):
            if not seen.add(check):
                continue
            tool = check.lines[0].split()[0]
            # CI installs a linter for itself, so a teammate may well lack it.
            is_linter = any(item.name.startswith(tool) for item in check.checkers())
            is_linter &= choice.cost_of(check) < fitness.TESTS and tool not in ("go", "cargo")
            is_extra = is_linter and not dependencies.has(tree, check.folder, tool)
            is_here = dependencies.is_in_project(tree, check.folder, tool) or shutil.which(tool)
            if is_extra and not is_here:
                notes.append(
                    f"CI runs {tool}, which is not installed. Its check waits until it is."
                )
            for made in choice.proposals(tree, check, _language(check, packages), job.file):
                keys = made.keys | ({"needs": {"tool": tool}} if is_extra else {})
                found.append(replace(made, keys=keys, caution=caution, is_from_ci=True))
    return found


def _checks(
    files: TaskFiles, job: CiJob, passed_over: list[PassedOver]
) -> Iterator[tuple[Statement, str]]:
    """Yield a job's checks, each with the reason why it should be unticked, if any."""
    has_services = job.has_services
    for step in job.steps:
        has_services |= fitness.shows(fitness.TABLE["starts_service"], step.run)
        for statement in statements.split(step.run, step.folder, step.env):
            has_services |= choice.starts_service(reach.follow(files, statement))
            for check in choice.runnable(files.tree, statement, job.file, passed_over):
                caution = choice.caution(statement, check, has_services=has_services)
                yield check, "CI gives it secrets" if step.has_secrets else caution


def _language(check: Statement, packages: list[Package]) -> str:
    """Return the language of its checker, or else of the nearest package."""
    present = [package.language for package in packages]
    own = [checker.language for checker in check.checkers() if checker.language in present]
    nearest = [
        item.language for at in parents(check.folder) for item in packages if item.folder == at
    ]
    return next(iter(own + nearest + present), "")
