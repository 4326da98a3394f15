"""Whether a generated JSON file still has the shape that its readers rely on."""

from typing import Any

from jsonschema import Draft7Validator

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string"}


def _object(required: list[str], **properties: Schema) -> Schema:
    return {"type": "object", "required": required, "properties": properties}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _lists_by_event(item: Schema, required: list[str]) -> Schema:
    return {**_object(required), "additionalProperties": _list(item)}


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
    return Draft7Validator(_SHAPES.get(name, {})).is_valid(value)
