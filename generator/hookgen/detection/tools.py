"""Proposes those checks in languages.json that a package has the settings or the tool for."""

import re
from collections.abc import Iterator

from hookgen.detection import dependencies, fitness
from hookgen.detection.packages import Package
from hookgen.detection.proposal import PassedOver, Proposal, anchored
from hookgen.detection.tree import Tree, parents
from recipes._languages import KnownCheck, Language


def find(
    tree: Tree, package: Package, passed_over: list[PassedOver]
) -> Iterator[tuple[KnownCheck, Proposal]]:
    """Yield the package's checks, and add the tools that it does not install to `passed_over`."""
    language, folder = package.language, package.folder
    listed = [
        check
        for check in language.checks
        if check.package and dependencies.has(tree, folder, check.package)
    ]
    # With no lock file and none of its tools listed, a project has them installed by hand.
    locks = (file for above in parents(folder) for file in tree.glob(above, "*[.-]lock*"))
    is_managed = listed or any(map(tree.text, locks))
    seen = set()
    for check in language.checks:
        file = _evidence(tree, folder, check)
        if not file or check.unless in seen:
            continue
        is_member = folder and language.links
        if check.cost == fitness.TESTS and is_member and not _has_tests(tree, folder):
            continue
        is_unlisted = is_managed and check.package and check not in listed
        if is_unlisted and not dependencies.is_installed(tree, folder, check.tool, on_path=False):
            note = f"{check.tool} is not proposed as a check: the project does not install it."
            passed_over.append(PassedOver(note, {check.tool}, []))
            continue
        seen.add(check.name)
        proposal = _proposal(check, _form(tree, folder, check), folder, package.manager.exec)
        proposal.file = file
        if check.built:
            proposal.needs = {"files": check.needed_files}
        yield check, proposal


def usual(language: Language) -> Iterator[Proposal]:
    """Yield a language's usual checks, each dormant until the project has its tool."""
    for check in language.checks:
        if check.usual:
            proposal = _proposal(check, check.run)
            proposal.needs = check.needs if check.usual is True else check.usual
            yield proposal


def is_run_by(commands: str, check: KnownCheck, language: Language) -> bool:
    """Whether any of `commands` runs the tool of `check`."""
    program, *rest = check.run.split()
    # `go vet` and `go test` differ only in their verb.
    alike = [other for other in language.checks if other.run.split()[0] == program]
    verb = rest[:1] if len(alike) > 1 else []
    words = " +".join(map(re.escape, [program.rpartition("/")[2], *verb]))
    return bool(re.search(rf"(?<![\w.-]){words}(?![\w./-])", commands))


def _proposal(check: KnownCheck, run: str, folder: str = "", prefix: str = "") -> Proposal:
    """`prefix` is how the package manager starts a tool, such as `poetry run`."""

    def started(command: str) -> str:
        return f"{prefix} {command}" if prefix and command else command

    proposal = Proposal(check.language, folder, check.name, started(run), check.cost, env=check.env)
    proposal.checkers = [fitness.Checker(check.tool, check.language, check.cost)]
    if "{files}" in run:
        within = f"{anchored(folder)}**/" if folder else ""
        proposal.paths = [within + pattern for pattern in check.paths]
        proposal.settings = [within + pattern for pattern in check.settings]
        proposal.fix = started(check.fix)
        proposal.whole = started(check.whole)
    return proposal


def _has_tests(tree: Tree, folder: str) -> bool:
    """Whether a workspace's member has tests of its own. Many keep them all at the top."""
    inside = (place for place in tree.names if f"{place}/".startswith(f"{folder}/"))
    names = (f"{place[len(folder) :]}/{name}" for place in inside for name in tree.names[place])
    return any("test" in name or "spec" in name for name in names)


def _evidence(tree: Tree, folder: str, check: KnownCheck) -> str:
    """Return the file that shows a tool: one that its check needs, or else a further sign."""
    files = dict.fromkeys(check.needed_files, "")
    texts = {file: re.escape(text) for file, text in check.needed_texts.items()}
    needed = [tree.find(signs, folder) for signs in (files, texts) if signs]
    sign = needed[-1] if needed and all(needed) else tree.find(check.signs, folder)
    return sign.file if sign else ""


def _form(tree: Tree, folder: str, check: KnownCheck) -> str:
    """Return the command line that fits the package's settings."""
    for form in check.forms:
        if sign := tree.find(form.signs, folder):
            return form.run.format(*sign.captured, files="{files}")
    return check.run
