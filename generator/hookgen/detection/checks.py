"""Proposes the gate's checks: those of the project's CI, or else its tasks and its tools."""

import json
import re
from collections.abc import Iterator

from hookgen.detection import (
    choice,
    commit_hooks,
    dependencies,
    fitness,
    statements,
    tools,
    workflows,
)
from hookgen.detection.fitness import LINT, TESTS, TYPES
from hookgen.detection.packages import Package, used_by
from hookgen.detection.proposal import CheckOptions, PassedOver, Proposal, anchored
from hookgen.detection.runners import SCRIPTS, WORKSPACES, TaskFile, TaskFiles
from hookgen.detection.statements import Statement
from hookgen.detection.tree import Tree, parents
from recipes.gate import services

# More than this would bury the configuration file. The ones nearest the root are kept.
MAX_PACKAGES = 30
# The usual task names for each cost, the most fitting first. `-`, `_` and `:` count as the same.
_TASK_NAMES = {
    LINT: "lint-check lint-ci check-lint lint test-lint test-eslint",
    TYPES: "typecheck type-check check-types test-types types typing tsc mypy pyright check",
    TESTS: "test-unit unit-test test-lib test-spec test test-run test-ci tests",
}


class Proposer:
    """Collects the proposals for one project. What it leaves out, and why, goes in `tree.notes`."""

    def __init__(self, tree: Tree, packages: list[Package]) -> None:
        self._tree = tree
        self._packages = packages
        self._files = TaskFiles(tree, packages)
        self._found: list[Proposal] = []
        self._passed_over: list[PassedOver] = []
        # The test suites for which some CI job starts a service.
        self._with_service: set[tuple[str, str]] = set()

    def propose(self) -> list[Proposal]:
        tree = self._tree
        self._add_from_ci()
        hooks = commit_hooks.find(tree, self._packages[0].language.name) if self._packages else []
        # CI or pre-commit runs these commands in a way that a check cannot, as with `--fix`.
        # Their tools are proposed with the command line from languages.json instead.
        wanted = "\n".join(line for step in self._passed_over for line in step.lines)
        if not hooks:
            wanted += tree.text(commit_hooks.FILE).replace("-check", " check")
        with_checks = 0
        for package in sorted(self._packages, key=lambda package: len(parents(package.folder))):
            own = self._of_package(package, wanted)
            self._found += sorted(own, key=lambda proposal: proposal.cost)
            with_checks += bool(own)
            if with_checks == MAX_PACKAGES:
                break

        running = {checker.name for proposal in self._found for checker in proposal.checkers}
        for step in self._passed_over:
            if not step.tools or not step.tools <= running:
                tree.notes.append(step.note)
        # Generators rewrite files and may download, so the user decides.
        for name, generator in tree.known.layout.generators.items():
            if sign := tree.find(generator.signs, ""):
                check = f'add to gate.checks: "{name}": {json.dumps(generator.check)}'
                tree.notes.append(f"To keep the code from {sign.file} up to date, {check}")
        for proposal in self._found:
            home = self._package_of(proposal)
            self._add_triggers(proposal, home)
            if fitness.may_test(proposal.checkers) and not proposal.caution:
                folder = home.folder if home else ""
                proposal.caution = services.sign(str(tree.root), folder, not proposal.is_from_ci)
        return self._found + hooks

    def _add_from_ci(self) -> None:
        jobs = workflows.jobs(self._tree)
        # Where two jobs run one command, the one that needs less wins, then ci.yml over ci-x.yml.
        jobs.sort(key=lambda job: (job.has_services, job.has_secrets, len(job.file)))
        found = [(job.file, *pair) for job in jobs for pair in self._in_job(job)]
        seen = choice.Seen()
        for file, check, caution in found:
            if not seen.add(check):
                continue
            # Tests that pass in a job with no service may still use one where they find it.
            if self._with_service & _suites(check):
                caution = choice.USES_SERVICE
            needs = self._needs(check)
            for proposal in choice.proposals(self._tree, check, self._language(check), file):
                proposal.needs = needs or proposal.needs
                proposal.caution = caution
                proposal.is_from_ci = True
                self._found.append(proposal)

    def _in_job(self, job: workflows.CiJob) -> Iterator[tuple[Statement, str]]:
        """Yield a job's checks, each with the reason why it should be unticked, if any."""
        has_services = job.has_services
        for step in job.steps:
            has_services |= fitness.starts_service([step.run])
            has_services |= services.has_address(" ".join([step.run, *step.env.values()]))
            for statement in statements.split(step.run, step.folder, step.env):
                self._files.follow(statement)
                has_services |= fitness.starts_service(statement.all_lines())
                for check in choice.runnable(self._tree, statement, job.file, self._passed_over):
                    if has_services and fitness.may_test(check.checkers()):
                        self._with_service |= _suites(check)
                    caution = choice.caution(statement, check)
                    yield check, "CI gives it secrets" if step.has_secrets else caution

    def _needs(self, check: Statement) -> CheckOptions:
        """Return the `needs` of a linter that only CI installs, since a teammate may lack it."""
        tool = check.lines[0].split()[0]
        is_direct = any(checker.name.startswith(tool) for checker in check.checkers())
        if not is_direct or choice.cost_of(check) == TESTS or tool in ("go", "cargo"):
            return {}
        if dependencies.has(self._tree, check.folder, tool):
            return {}
        if not dependencies.is_installed(self._tree, check.folder, tool):
            note = f"CI runs {tool}, which is not installed. Its check waits until it is."
            self._tree.notes.append(note)
        return {"tool": tool}

    def _language(self, check: Statement) -> str:
        """Return the language of the check's program, or else of the nearest package."""
        present = [package.language.name for package in self._packages]
        candidates = [item.language for item in check.checkers() if item.language in present]
        for folder in parents(check.folder):
            candidates += [item.language.name for item in self._packages if item.folder == folder]
        return next(iter(candidates + present), "")

    def _of_package(self, package: Package, wanted: str) -> list[Proposal]:
        """Return the package's tasks and tools, less those that an earlier proposal covers.

        A tool that the commands in `wanted` run is proposed even if its kind of check is covered.
        """
        language = package.language.name
        above = [proposal for proposal in self._found if _covers(proposal, package)]
        from_ci = [proposal for proposal in above if proposal.is_from_ci]
        missing = {LINT, TYPES, TESTS}
        # A linter that CI does not run would send back work that the project accepts.
        if any(proposal.costs_for(language) for proposal in from_ci):
            missing = {TESTS}
        for proposal in self._found:
            if proposal in above:
                missing -= proposal.costs_for(language)
            elif proposal.is_from_ci and package.folder in parents(proposal.folder):
                # Tests that CI runs in a subfolder are not run again from above.
                missing -= proposal.costs_for(language) & {TESTS}
        # Notes on what is left out are shown only for the top folder of a project with no CI.
        passed_over = [] if from_ci or package.folder else self._passed_over

        tasks = self._of_tasks(package, passed_over) if missing else []
        found = [task for task in tasks if task.cost in missing]
        if from_ci:
            found = [task for task in found if task.checkers and task.costs_for(language)]
        missing -= {task.cost for task in found if task.costs_for(language)}

        running = "\n".join(line for proposal in above + found for line in proposal.lines)
        for check, proposal in tools.find(self._tree, package, passed_over):
            # A Makefile beside CMake's files is seldom what runs the tests, so `built` ones stay.
            is_wanted = check.cost in missing or check.built
            is_wanted |= tools.is_run_by(wanted, check, package.language)
            if is_wanted and not tools.is_run_by(running, check, package.language):
                found.append(proposal)
        return found

    def _of_tasks(self, package: Package, passed_over: list[PassedOver]) -> list[Proposal]:
        """Return the checks of the first fit task for each cost."""
        found: list[Proposal] = []
        language = package.language.name
        seen = choice.Seen()
        for cost in _TASK_NAMES:
            for source, name in self._tasks_named_for(package, cost):
                task = self._command_for(package, source, name)
                if name == "check" and TYPES not in (checker.cost for checker in task.checkers()):
                    continue
                checks = choice.runnable(self._tree, task, source.file, passed_over)
                for check in checks:
                    # Skip a `mypy` task that `lint` includes. turbo's tasks only share builds.
                    if not seen.add(check) and source.runner not in WORKSPACES:
                        continue
                    for proposal in choice.proposals(self._tree, check, language, source.file):
                        proposal.cost = cost if check is task else proposal.cost
                        proposal.caution = choice.caution(task, check)
                        found.append(proposal)
                if checks:
                    break
        return found

    def _tasks_named_for(self, package: Package, cost: int) -> Iterator[tuple[TaskFile, str]]:
        manifest = package.language.scripts
        for source in self._files.at(package.folder):
            is_manifest = package.manager.name and source.file.rpartition("/")[2] == manifest
            if source.runner is SCRIPTS and not is_manifest:
                continue
            if source.runner in WORKSPACES and manifest != "package.json":
                continue
            public = [name for name, task in source.tasks.items() if not task.is_internal]
            spelled = {re.sub("[_:]", "-", name): name for name in public}
            for usual in _TASK_NAMES[cost].split():
                if usual in spelled:
                    yield source, spelled[usual]

    def _command_for(self, package: Package, source: TaskFile, name: str) -> Statement:
        """Return the command that runs a task once, without watching for changes."""
        manager = package.manager
        last = ""
        if source.runner is SCRIPTS:
            # A flag after a script's name reaches only its last command.
            last = re.split(r"&&|\|\||;", ";".join(source.tasks[name].commands))[-1].strip()
            flag = fitness.finishing_flag(last)
            words = [manager.script.format(script=name), flag and manager.before_flags, flag]
        else:
            prefix = manager.exec if source.runner.name == "poe" else ""
            flag = fitness.finishing_flag(source.runner.start)
            words = [prefix, source.runner.start + name, flag]
        (task,) = statements.split(" ".join(filter(None, words)), package.folder, {})
        self._files.follow(task)
        # `ng test` never ends without its flag. Other test runners do when CI is set.
        for part in task.leaves():
            if fitness.finishing_flag(part.text) == "--watch=false" and part.text != last:
                part.obstacles.append(f"`{part.text}` does not end")
        return task

    def _package_of(self, proposal: Proposal) -> Package | None:
        """Return the package that a check covers, even if it runs in a subfolder such as tests/."""
        for folder in parents(proposal.folder):
            for package in self._packages:
                if (package.folder, package.language.name) == (folder, proposal.language):
                    return package
        return None

    def _add_triggers(self, proposal: Proposal, package: Package | None) -> None:
        """Fill in which changes run a check."""
        # Another package's change can break types and tests here, but not lint.
        uses = used_by(package, self._packages) if package and proposal.cost > LINT else []
        if package and package.folder and not proposal.paths:
            proposal.paths = [anchored(folder) for folder in (package.folder, *uses)]
            lock = package.manager_file
            if lock and not lock.startswith(f"{package.folder}/"):
                proposal.paths.append(anchored(lock).rstrip("/"))

        # A subfolder's own check replaces this one there.
        excluded = []
        for other in self._found:
            is_below = proposal.folder in parents(other.folder)[1:] and other.folder not in uses
            is_included = proposal.is_from_ci and proposal.costs_for(other.language)
            if is_below and other.cost == proposal.cost and not is_included:
                excluded.append(f"!{anchored(other.folder)}")
        proposal.paths += dict.fromkeys(excluded)
        if proposal.settings:
            proposal.settings += dict.fromkeys(excluded)

        proposal.prose = fitness.matches(fitness.TABLE.reads_prose, "\n".join(proposal.lines))
        if fitness.may_test(proposal.checkers):
            proposal.prose |= bool(self._tree.find(fitness.TABLE.tests_of_prose, proposal.folder))


def _suites(check: Statement) -> set[tuple[str, str]]:
    """Return the folder with each test runner that a check starts, or else with its command."""
    runners = [checker.name for checker in check.checkers() if checker.cost == TESTS]
    return {(check.folder, name) for name in runners or [check.text]}


def _covers(proposal: Proposal, package: Package) -> bool:
    """Whether `proposal` checks `package` too: from CI at or above it, or through a workspace."""
    if proposal.folder not in parents(package.folder):
        return False
    lock = package.manager_file
    has_own_lock = lock != package.file and lock.startswith(f"{package.folder}/")
    return proposal.is_from_ci or (proposal.covers_members and not has_own_lock)
