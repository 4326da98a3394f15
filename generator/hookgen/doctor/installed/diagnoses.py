"""What each recipe's diagnose.py has to say, such as that a formatter is missing."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from hookgen import BUNDLE, paths
from hookgen.bundle import inquiry
from hookgen.doctor import caution
from hookgen.doctor.findings import Fault, Place
from hookgen.doctor.installed.copy import BY_REQUEST, Copy
from hookgen.errors import HookgenError

_DIAGNOSES = "recipes/*/diagnose.py"


def check(copy: Copy) -> Iterator[Fault]:
    if not copy.config:
        return
    # A plugin that is a whole template has these files itself.
    its_own = list(copy.folder.glob(_DIAGNOSES))
    if copy.template:
        root = copy.template.folder
    elif its_own and copy.may_run:
        root = copy.folder
    else:
        root = BUNDLE
        for file in its_own:
            problem = "This diagnosis is the project's code, so it was left out."
            yield Fault("note", "not-tried", Place(file), problem, BY_REQUEST)
    able = {file.parent.name for file in root.glob(_DIAGNOSES)}
    on = [name for name in copy.recipes if name in able and name not in copy.disabled]
    with ThreadPoolExecutor(4) as pool:
        for findings in pool.map(partial(of_recipe, copy, root), on):
            yield from findings


def of_recipe(copy: Copy, root: Path, recipe: str) -> list[Fault]:
    project = copy.setup.project
    place = Place(project / ".claude" / "hookgen.json", key=recipe)
    distrusted = None if copy.by_request else caution.repository(project)
    try:
        reports = inquiry.ask(copy.folder, f"{recipe}.diagnose", project, root, distrusted)
    except inquiry.Refused as program:
        problem = f"The diagnosis of {recipe} was left out, as it starts the project's {program}."
        return [Fault("note", "not-tried", place, problem, BY_REQUEST)]
    except HookgenError as error:
        fix = "Fix the other findings first. If there are none, run: hookgen update"
        place = Place(copy.folder)
        return [Fault("error", "recipe-failed", place, str(error), fix)]
    whose = f" (the copy in {paths.shown(copy.folder)})" if copy.is_portable else ""
    return [
        Fault(told["level"], "recipe-problem", place, told["problem"] + whose, told["fix"])
        for told in reports
    ]
