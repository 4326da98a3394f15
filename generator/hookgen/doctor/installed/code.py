"""Which code doctor may run for a copy. Unasked, it runs none that came with a repository."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hookgen import BUNDLE
from hookgen.bundle import packed, source
from hookgen.bundle.render import render
from hookgen.bundle.source import trust
from hookgen.bundle.source.template import Template, scratch_folder, write_files
from hookgen.doctor.findings import Fault, Place
from hookgen.doctor.installed.copy import Copy
from hookgen.errors import HookgenError
from hookgen.install import installation

BY_REQUEST = "If you trust this project, run: hookgen doctor --run-hooks"
_DIAGNOSES = "recipes/*/diagnose.py"
_ACTING = (packed.NAME, "recipes/", "hooks/", "defaults.json")


def check(copy: Copy) -> Iterator[Fault]:
    if runnable(copy) is None:
        problem = (
            "These hooks are not the ones that this hookgen writes: they are edited, or from "
            "another version or a fork. So no recipe was tried, and any diagnose.py of a fork's "
            "was left out."
        )
        fix = f"{BY_REQUEST}. For this version's hooks, run: hookgen update"
        yield Fault("warning", "not-tried", Place(copy.folder), problem, fix)
    elif for_diagnoses(copy) == BUNDLE:
        for file in copy.folder.glob(_DIAGNOSES):
            problem = "This diagnosis is the project's code, so it was left out."
            yield Fault("note", "not-tried", Place(file), problem, BY_REQUEST)


def for_diagnoses(copy: Copy) -> Path:
    """The folder whose recipes/NAME/diagnose.py speak for the copy."""
    if template := _recorded(copy):
        return template.folder
    # A plugin that is a whole template has these files.
    has_them = copy.may_run and any(copy.folder.glob(_DIAGNOSES))
    return copy.folder if has_them else BUNDLE


@cache
def runnable(copy: Copy) -> Path | None:
    """The copy's folder, or else the same code from a template of the user's. None if neither.

    A folder that only looks right is never run: it may also hold bytecode, or a planted module.
    """
    if copy.may_run:
        return copy.folder
    if not copy.recipes or any(name.startswith(_ACTING) for name in copy.damage):
        return None
    try:
        folder = _rendered(_recorded(copy) or source.own(), tuple(copy.recipes))
    except HookgenError:
        return None
    return folder if packed.modules(folder) == packed.modules(copy.folder) else None


@cache
def _recorded(copy: Copy) -> Template | None:
    """The template that the copy was made from, if the user chose it or asked for it."""
    url = str(copy.answers.get("_src_path", ""))
    is_wanted = trust.is_chosen(url) or (copy.by_request and not looks_bundled(copy.folder))
    return source.recorded(copy.answers) if is_wanted else None


def looks_bundled(folder: Path) -> bool:
    """Whether a folder's modules are this hookgen's. Quick, and no ground for running them."""
    ours = packed.modules(BUNDLE)
    return all(source == ours.get(name) for name, source in packed.modules(folder).items())


@cache
def _rendered(template: Template, recipes: tuple[str, ...]) -> Path:
    """No other answer is passed on: the repository wrote them, and probes bring their options."""
    scratch = installation.at("project", scratch_folder())
    files = render(scratch, template, {"recipes": list(recipes)})
    write_files({str(path): content for path, content in files.items()}, scratch.root)
    return scratch.folder
