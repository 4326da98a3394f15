"""The shapes that readers rely on: of manifests, and of the generated JSON files."""

from typing import Any

from hookgen.schemas import OBJECT, TEXT, list_of, mapping_of, object_with, violations

_NAMES = list_of(TEXT)
_NUMBER = {"type": "number"}
_ENTRY = {"event": TEXT, "matcher": TEXT, "if": OBJECT}
_EVENT = object_with(
    "event", **_ENTRY, timeout=_NUMBER, order=_NUMBER, statusMessage=TEXT, fields=OBJECT
)
_HANDLER = object_with(
    "event", "handler", **_ENTRY, handler=object_with("type"), answers=mapping_of(TEXT)
)
# Of a project's own recipe, only these keys are read.
OWN_MANIFEST = object_with("name", events=list_of(_EVENT), handlers=list_of(_HANDLER))
# Keys that are not listed are allowed: a fork may have its own.
MANIFEST = object_with(
    "name",
    **OWN_MANIFEST["properties"],
    order=_NUMBER,
    files=_NAMES,
    requires=_NAMES,
    answers=mapping_of(TEXT),
    options=mapping_of(OBJECT),
    presets=OBJECT,
    similar=object_with("events", "text", events=_NAMES, text=_NAMES),
    suggest=mapping_of(_NAMES),
    notes=list_of(object_with("text", text=TEXT, **{"if": OBJECT})),
)
PLAIN_NAME = {**TEXT, "pattern": r"^\w[\w.-]*$", "title": "a plain name"}
MARKETPLACE = object_with(
    "name", "plugins", name=PLAIN_NAME, plugins=list_of(object_with("name", name=TEXT))
)
_GROUP = object_with("hooks", matcher=TEXT, hooks=list_of(object_with("type", args=_NAMES)))
_SHAPES = {
    "hooks/hooks.json": object_with("hooks", hooks=mapping_of(list_of(_GROUP), "SessionStart")),
    "defaults.json": object_with(
        "recipes",
        "dispatch",
        recipes=_NAMES,
        dispatch=mapping_of(list_of(object_with("recipe", matcher=TEXT))),
        shipped=OBJECT,
    ),
    "config.schema.json": object_with("properties", properties=mapping_of(OBJECT)),
}


def fits(name: str, value: Any) -> bool:
    """`name` is relative to the installation's folder. A file with no stated shape always fits."""
    return not any(violations(_SHAPES.get(name, {}), value))
