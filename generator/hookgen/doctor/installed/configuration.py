"""Mistakes in hookgen.json."""

from collections.abc import Iterator
from typing import Any

from hookgen import BUNDLE
from hookgen.doctor import document
from hookgen.doctor.document import Document
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.installed.copy import Copy
from hookgen.documents import Unreadable
from hookgen.schemas import likely_meant, violations
from recipes._runtime import BadInput, config, trust
from recipes._runtime.merge import Merger


def check(copy: Copy) -> Iterator[Fault]:
    schema = copy.generated("config.schema.json")
    for path, may_be_personal in copy.layers.items():
        try:
            layer = document.read(path)
            # The hooks take less than the client does: no stray byte, and a smaller file.
            config.read(str(path))
        except Unreadable as error:
            problem = f"The file {error.cause}."
            place = Place(path, error.line)
            yield Fault("error", "bad-config", place, problem, "Make it plain JSON.")
            continue
        except BadInput as error:
            problem = (
                f"The file{str(error).removeprefix(str(path))}, so the hooks ignore all of it."
            )
            fix = "Save it as UTF-8, and keep it under 1 MB."
            yield Fault("error", "bad-config", Place(path), problem, fix)
            continue
        # The user's file also serves installations of other versions.
        is_users = path == next(iter(copy.layers))
        for fault in violations(schema, layer.value):
            lenient = is_users and fault.rule == "additionalProperties"
            level: Level = "warning" if lenient else "error"
            problem = f"{fault.problem}."
            yield Fault(level, "bad-config", layer.place(fault.key), problem, fault.fix)
        yield from _unknown_recipes(layer, copy, is_users)
        if "trusted_folders" in layer.value and not is_users:
            problem = "trusted_folders is ignored in a project's file."
            fix = "Move it to ~/.claude/hookgen.json."
            yield Fault("error", "bad-config", layer.place(["trusted_folders"]), problem, fix)
        yield from _personal_values(schema, layer, is_users, may_be_personal)


def _unknown_recipes(layer: Document, copy: Copy, is_users: bool) -> Iterator[Fault]:
    bundled = BUNDLE.glob("recipes/*/recipe.yml")
    known = {*copy.recipes, *copy.own_recipes, *(file.parent.name for file in bundled)}
    listed = layer.value.get("disable")
    for index, name in enumerate(listed if isinstance(listed, list) else []):
        if isinstance(name, str) and name not in known:
            meant = likely_meant(name, known)
            # It may be an own recipe of another installation.
            level: Level = "error" if meant else "note" if is_users else "warning"
            problem = f'"{name}" is not a recipe here, so nothing is switched off.'
            fix = f'Write "{meant}".' if meant else "To see the names, run: hookgen list"
            yield Fault(level, "bad-config", layer.place(("disable", index)), problem, fix)


def _personal_values(
    schema: dict[str, Any], layer: Document, is_users: bool, may_be_personal: bool
) -> Iterator[Fault]:
    """What the hooks would take from a personal file, and leave out of this one."""
    if not layer.value or (may_be_personal and (is_users or trust.is_personal(str(layer.path)))):
        return

    def refused(*, is_personal: bool) -> set[str]:
        merger = Merger(lambda: is_personal, set())
        merger.merge({}, layer.value, schema, "")
        return {place for place, _ in merger.faults}

    fix = "Move it to ~/.claude/hookgen.json, or to an untracked .claude/hookgen.local.json."
    for name in sorted(refused(is_personal=False) - refused(is_personal=True)):
        problem = f"{name} is personal, so it is ignored in a file that could be committed."
        yield Fault("error", "bad-config", layer.place(name.split(".")), problem, fix)
