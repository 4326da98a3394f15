"""The shapes that readers rely on: of manifests, and of the generated JSON files."""

from typing import Any

from hookgen import schemas

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string"}


def _object(required: list[str], **properties: Schema) -> Schema:
    return {"type": "object", "required": required, "properties": properties}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _lists_by_event(item: Schema, required: list[str]) -> Schema:
    return {**_object(required), "additionalProperties": _list(item)}


def _mapping(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


_ENTRY = {"event": _TEXT, "matcher": _TEXT, "if": _object([])}
# Keys that are not listed are allowed: a fork may have its own.
MANIFEST = _object(
    ["name"],
    order={"type": "number"},
    files=_list(_TEXT),
    requires=_list(_TEXT),
    events=_list(_object(["event"], **_ENTRY, timeout={"type": "number"}, fields=_object([]))),
    handlers=_list(
        _object(["event", "handler"], **_ENTRY, handler=_object(["type"]), answers=_mapping(_TEXT))
    ),
    answers=_mapping(_TEXT),
    options=_mapping(_object([])),
    presets=_object([]),
    suggest=_mapping(_list(_TEXT)),
    notes=_list(_object(["text"], text=_TEXT, **{"if": _object([])})),
)
# Of a project's own recipe, only these keys are read.
OWN_MANIFEST = _object(
    ["name"], **{key: MANIFEST["properties"][key] for key in ("events", "handlers")}
)
MARKETPLACE = _object(
    ["name", "plugins"],
    name={**_TEXT, "pattern": r"^\w[\w.-]*$", "title": "a plain name"},
    plugins=_list(_object(["name"], name=_TEXT)),
)
_GROUP = _object(["hooks"], matcher=_TEXT, hooks=_list(_object(["type"], args=_list(_TEXT))))
_SHAPES = {
    "hooks/hooks.json": _object(["hooks"], hooks=_lists_by_event(_GROUP, ["SessionStart"])),
    "defaults.json": _object(
        ["recipes", "dispatch"],
        recipes=_list(_TEXT),
        dispatch=_lists_by_event(_object(["recipe"], matcher=_TEXT), []),
        shipped=_object([]),
    ),
    "config.schema.json": _object(
        ["properties"], properties={"type": "object", "additionalProperties": _object([])}
    ),
}


def fits(name: str, value: Any) -> bool:
    """`name` is relative to the installation's folder. A file with no stated shape always fits."""
    return not any(schemas.violations(_SHAPES.get(name, {}), value))
