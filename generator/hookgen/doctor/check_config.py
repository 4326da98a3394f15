"""Checks hookgen.json: its mistakes, what it switches off, and what each recipe says of it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from hookgen import BUNDLE, paths
from hookgen.bundle import inquiry
from hookgen.doctor import caution
from hookgen.doctor.check_installation import BY_REQUEST
from hookgen.doctor.copies import Copy
from hookgen.doctor.findings import LEVELS, Document, Fault, Level, Place, dig, lenient
from hookgen.documents import Unreadable
from hookgen.errors import HookgenError
from hookgen.schemas import TEXT, Schema, likely_meant, list_of, object_with, require, violations
from recipes._runtime import BadInput, config, trust
from recipes._runtime.merge import Merger
from recipes.guard.policy.rules import RULES

_DIAGNOSES = "recipes/*/diagnose.py"
_DIAGNOSIS = object_with("level", "problem", "fix", level={"enum": LEVELS}, problem=TEXT, fix=TEXT)


def mistakes(copy: Copy) -> Iterator[Fault]:
    for index, path in enumerate(copy.layers):
        try:
            layer = Document(path).read()
            # The hooks are stricter than Claude Code: they need valid UTF-8, and at most 1 MB.
            config.read(str(path))
        except Unreadable as error:
            place, problem = Place(path, error.line), f"The file {error.cause}."
            yield Fault("error", "bad-config", place, problem, "Make it plain JSON.")
        except BadInput as error:
            problem = f"{error}, so the hooks ignore all of it."
            fix = "Save it as UTF-8, and keep it under 1 MB."
            yield Fault("error", "bad-config", Place(path), problem, fix)
        else:
            yield from _wrong_values(layer, copy, is_users=index == 0)


def _wrong_values(layer: Document, copy: Copy, is_users: bool) -> Iterator[Fault]:
    schema = copy.generated("config.schema.json")
    for fault in violations(schema, layer.value):
        # The user's file also serves installations of other versions.
        level: Level = "warning" if is_users and fault.rule == "additionalProperties" else "error"
        yield Fault(level, "bad-config", layer.place(*fault.key), f"{fault.problem}.", fault.fix)
    bundled = [file.parent.name for file in BUNDLE.glob("recipes/*/recipe.yml")]
    known = {*copy.recipes, *copy.own_recipes, *bundled}
    for index, name in enumerate(dig(layer.value, "disable", kind=list)):
        if isinstance(name, str) and name not in known:
            # It may be an own recipe of another installation.
            level = "note" if is_users else "warning"
            fix = "To see the names, run: hookgen list"
            if meant := likely_meant(name, known):
                level, fix = "error", f'Write "{meant}".'
            problem = f'"{name}" is not a recipe here, so nothing is switched off.'
            yield Fault(level, "bad-config", layer.place("disable", index), problem, fix)
    if is_users:
        return
    if "trusted_folders" in layer.value:
        problem = "trusted_folders is ignored in a project's file."
        fix = "Move it to ~/.claude/hookgen.json."
        yield Fault("error", "bad-config", layer.place("trusted_folders"), problem, fix)
    if layer.value and not (copy.layers[layer.path] and trust.is_personal(str(layer.path))):
        refused = _refused(layer, schema, is_personal=False)
        for name in sorted(refused - _refused(layer, schema, is_personal=True)):
            problem = f"{name} is personal, so it is ignored in a file that could be committed."
            fix = "Move it to ~/.claude/hookgen.json, or an untracked .claude/hookgen.local.json."
            yield Fault("error", "bad-config", layer.place(*name.split(".")), problem, fix)


def _refused(layer: Document, schema: Schema, *, is_personal: bool) -> set[str]:
    """Return the options that the hooks would not take from `layer`."""
    merger = Merger(lambda: is_personal, set())
    merger.merge({}, layer.value, schema, "")
    return {option for option, _ in merger.faults}


def guard_off(copy: Copy) -> Iterator[Fault]:
    """Report a guard that is off: a warning in a personal file, and an error for a whole team."""
    if "guard" not in copy.recipes:
        return
    # A plugin can ship a configuration in this file.
    defaults = lenient(copy.folder / "defaults.json")
    problem = "The guard is switched off, so no destructive command is stopped."
    for file in (defaults, *map(lenient, copy.layers)):
        level: Level = "warning" if file.path in copy.personal_files else "error"
        layer = file.value.get("shipped") if file is defaults else file.value
        disabled = dig(layer, "disable", kind=list)
        rules_off = dig(layer, "guard", "off", kind=list)
        if "guard" in disabled and (level == "error" or "guard" in copy.config.disabled):
            place = file.place("disable", disabled.index("guard"))
            fix = 'Remove "guard" from "disable". To drop one rule only, name it in guard.off.'
            yield Fault(level, "guard-off", place, problem, fix)
        elif level == "error" and all(rule in rules_off for rule in RULES):
            fix = "Take rules out of guard.off."
            yield Fault(level, "guard-off", file.place("guard", "off"), problem, fix)
    if not any(step.recipe == "guard" and step.event == "PreToolUse" for step in copy.steps):
        problem = "The guard is installed, but this file does not run it before tool calls."
        place = defaults.place("dispatch", "PreToolUse")
        yield Fault("error", "guard-off", place, problem, "Run: hookgen update --force")


def protection(copy: Copy) -> Iterator[Fault]:
    """Report a guard that is off or weakened, and a repository that the hooks do not trust."""
    users_file, *projects_files = copy.layers
    distrust = copy.config.untrusted
    # The hooks take no `disable` or `guard.off` from a repository that they do not trust.
    ignored = projects_files if distrust else []
    yield from (fault for fault in guard_off(copy) if fault.place.file not in ignored)
    if distrust:
        problem = (
            f"The hooks in {paths.shown(copy.folder)} do not trust this repository, because "
            f"{distrust}. Its configuration can only add protection, and its formatters and "
            "checks do not run."
        )
        fix = "Nothing, if you meant it. To trust it, add its folder to trusted_folders."
        yield Fault("note", "repository-untrusted", Place(users_file), problem, fix)
    if options := copy.config.weakened:
        problem = f"This repository's configuration weakens your guard: {', '.join(options)}."
        fix = (
            "Set those back in .claude/hookgen.local.json or, to follow only the repositories "
            "that you list, set trusted_folders in ~/.claude/hookgen.json."
        )
        yield Fault("warning", "guard-weakened", Place(projects_files[0]), problem, fix)


def diagnoses(copy: Copy) -> Iterator[Fault]:
    """Yield what each recipe's diagnose.py reports, such as that a formatter is missing."""
    if not copy.config:
        return
    root = BUNDLE
    # A plugin that is a whole template has its own diagnose.py files.
    has_its_own = any(copy.folder.glob(_DIAGNOSES))
    if copy.template:
        root = copy.template.folder
    elif has_its_own and copy.may_run:
        root = copy.folder
    elif has_its_own:
        problem = "The diagnose.py files here are the project's code, so they were left out."
        yield Fault("note", "not-tried", Place(copy.folder), problem, BY_REQUEST)
    able = {file.parent.name for file in root.glob(_DIAGNOSES)}
    recipes = [name for name in copy.recipes if name in able and name not in copy.config.disabled]
    with ThreadPoolExecutor(4) as pool:
        for faults in pool.map(partial(diagnosis, copy, root), recipes):
            yield from faults


def diagnosis(copy: Copy, root: Path, recipe: str) -> list[Fault]:
    project = copy.setup.project
    place = Place(project / ".claude" / "hookgen.json", key=recipe)
    distrusted = None if copy.by_request else caution.repository(project)
    try:
        reports = inquiry.ask(copy.folder, f"{recipe}.diagnose", project, root, distrusted)
        require(list_of(_DIAGNOSIS), reports, root / "recipes" / recipe / "diagnose.py")
    except inquiry.Refused as program:
        problem = f"The diagnosis of {recipe} was left out, as it starts the project's {program}."
        return [Fault("note", "not-tried", place, problem, BY_REQUEST)]
    except HookgenError as error:
        fix = "Fix the other findings first. If there are none, run: hookgen update"
        return [Fault("error", "recipe-failed", Place(copy.folder), str(error), fix)]
    whose = "" if copy.installation.in_one_repository else f" (from {paths.shown(copy.folder)})"
    return [
        Fault(report["level"], "recipe-problem", place, report["problem"] + whose, report["fix"])
        for report in reports
    ]
