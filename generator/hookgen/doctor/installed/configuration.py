"""Keys and values in hookgen.json that the hooks ignore."""

from collections.abc import Iterator
from typing import Any

from hookgen import BUNDLE
from hookgen.doctor import document
from hookgen.doctor.document import Document, Key
from hookgen.doctor.findings import Finding, Level, Place, likely_meant
from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.schemas import violations


def check(copy: Copy) -> Iterator[Finding]:
    schema = copy.generated("config.schema.json")
    for path, personal in copy.layers.items():
        try:
            layer = document.read(path)
        except document.Unreadable as error:
            problem = f"The file {error}, so the hooks ignore all of it."
            yield Finding(
                "error", "bad-config", Place(path, error.line), problem, "Make it plain JSON."
            )
            continue
        # The user's own file also serves installations of other versions.
        is_users = not path.is_relative_to(copy.setup.project)
        for fault in violations(schema, layer.value):
            lenient = is_users and fault.rule == "additionalProperties"
            level: Level = "warning" if lenient else "error"
            problem = f"{fault.problem}, so it is ignored."
            yield Finding(level, "bad-config", layer.place(fault.key), problem, fault.fix)
        yield from _unknown_recipes(layer, copy, is_users)
        for key in () if personal else _personal_keys(schema, layer.value, ()):
            problem = f'"{key[-1]}" is private, so it is ignored in a file that the team shares.'
            fix = "Move it to .claude/hookgen.local.json."
            yield Finding("error", "bad-config", layer.place(key), problem, fix)


def _unknown_recipes(layer: Document, copy: Copy, is_users: bool) -> Iterator[Finding]:
    bundled = BUNDLE.glob("recipes/*/recipe.yml")
    known = {*copy.recipes, *copy.own_recipes, *(file.parent.name for file in bundled)}
    listed = layer.value.get("disable")
    for index, name in enumerate(listed if isinstance(listed, list) else []):
        if isinstance(name, str) and name not in known:
            meant = likely_meant(name, known)
            # It may be a recipe of another installation's own.
            level: Level = "error" if meant else "note" if is_users else "warning"
            problem = f'"{name}" is not a recipe here, so nothing is switched off.'
            fix = f'Write "{meant}".' if meant else "To see the names, run: hookgen list"
            yield Finding(level, "bad-config", layer.place(("disable", index)), problem, fix)


def _personal_keys(schema: dict[str, Any], value: object, key: Key) -> Iterator[Key]:
    if schema.get("x-personal") and value is not None:
        yield key
    for name, inner in value.items() if isinstance(value, dict) else ():
        yield from _personal_keys(schema.get("properties", {}).get(name, {}), inner, (*key, name))
