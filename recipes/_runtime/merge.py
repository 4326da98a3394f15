"""Lays one configuration file over another, leaving out each value that the schema refuses."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_HUGE = float("inf")
_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
}


class Merger:
    """Knows the schema keywords that manifests may use, and four of hookgen's own.

    `x-command` marks a list that is one command, which is replaced rather than added to.
    `x-personal` marks a value that a committed file may not hold.
    `x-inside` marks a path that a committed file must keep inside the project. Those that a
    personal file set are collected in `personal`.
    `x-name` marks the name of a recipe.
    """

    def __init__(self, is_personal: Callable[[], bool], personal: set[str]) -> None:
        self.is_personal = is_personal
        self.personal = personal
        self.faults: list[str] = []

    def merge(self, base: Any, layer: Any, schema: dict[str, Any], place: str) -> Any:
        """The value after this layer. None means that there is none."""
        if layer is None:
            self.personal -= {one for one in self.personal if f"{one}.".startswith(f"{place}.")}
            return None
        if isinstance(layer, float) and layer.is_integer():
            layer = int(layer)
        fault = self._fault(layer, schema)
        if fault:
            self.faults.append(f"{place} {fault}")
            return base
        if schema.get("x-inside"):
            (self.personal.add if self.is_personal() else self.personal.discard)(place)
        if isinstance(layer, dict):
            return self._merge_objects(base, layer, schema, place)
        if isinstance(layer, list):
            return self._merge_lists(base, layer, schema, place)
        return layer

    def _merge_objects(
        self, base: Any, layer: dict[str, Any], schema: dict[str, Any], place: str
    ) -> Any:
        merged = dict(base) if isinstance(base, dict) else {}
        for key, value in layer.items():
            where = f"{place}.{key}" if place else key
            inner = schema.get("properties", {}).get(key, schema.get("additionalProperties", {}))
            if inner is False:
                self.faults.append(f"{where} is not an option")
                continue
            merged[key] = self.merge(merged.get(key), value, {} if inner is True else inner, where)
            if merged[key] is None:
                del merged[key]
        missing = [key for key in schema.get("required", ()) if key not in merged]
        if missing:
            self.faults.append(f"{place} has no {missing[0]}")
            return base
        return merged

    def _merge_lists(self, base: Any, layer: list[Any], schema: dict[str, Any], place: str) -> Any:
        faults_before = len(self.faults)
        items = []
        for index, item in enumerate(layer):
            known = len(self.faults)
            checked = self.merge(None, item, schema.get("items", {}), f"{place}[{index}]")
            # Half a rule would apply more widely than its author meant.
            if checked is not None and len(self.faults) == known:
                items.append(checked)
        if schema.get("x-command"):
            return items if len(self.faults) == faults_before else base
        before = base if isinstance(base, list) else []
        # A repeated pattern moves to the end, because the last one that matches decides.
        return [item for item in before if item not in items] + items

    def _fault(self, value: Any, schema: dict[str, Any]) -> str:
        kinds = schema.get("type", [])
        kinds = [kinds] if isinstance(kinds, str) else [kind for kind in kinds if kind != "null"]
        if kinds and not any(type(value) in _TYPES[kind] for kind in kinds):
            return f"is not of type {' or '.join(kinds)}"
        if "enum" in schema and value not in schema["enum"]:
            return f"is not one of {', '.join(str(one) for one in schema['enum'] if one)}"
        if type(value) in (int, float) and not schema.get("minimum", -_HUGE) <= value < _HUGE:
            return f"is not a number of at least {schema.get('minimum', 0)}"
        if isinstance(value, list) and len(value) < schema.get("minItems", 0):
            return "is empty"
        if schema.get("x-name") and not _is_name(value):
            return f"({value!r}) is not a recipe's name, which has only a-z, 0-9, - and _"
        is_private = schema.get("x-personal") or (schema.get("x-inside") and _leads_out(value))
        if is_private and not self.is_personal():
            return (
                "belongs in ~/.claude/hookgen.json, or in a .claude/hookgen.local.json that git "
                "does not track, not in a file that could be committed"
            )
        return ""


def _leads_out(path: str) -> bool:
    parts = path.replace("\\", "/").split("/")
    return path.startswith(("~", "/", "\\")) or ":" in path or ".." in parts


def _is_name(text: str) -> bool:
    return bool(text) and not text.strip("abcdefghijklmnopqrstuvwxyz0123456789-_")
