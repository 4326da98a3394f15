"""The shapes of the generated JSON files, as far as their readers rely on them."""

from typing import Any

from hookgen.schemas import OBJECT, TEXT, list_of, mapping_of, object_with, violations

_GROUP = object_with("hooks", matcher=TEXT, hooks=list_of(object_with("type")))
_SHAPES = {
    "hooks/hooks.json": object_with("hooks", hooks=mapping_of(list_of(_GROUP), "SessionStart")),
    "defaults.json": object_with(
        "recipes",
        "dispatch",
        recipes=list_of(TEXT),
        dispatch=mapping_of(list_of(object_with("recipe", matcher=TEXT))),
        shipped=OBJECT,
    ),
    "config.schema.json": object_with("properties", properties=mapping_of(OBJECT)),
}


def fits(name: str, value: Any) -> bool:
    """`name` is relative to the installation's folder. A file with no stated shape always fits."""
    return not any(violations(_SHAPES.get(name, {}), value))
