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

# People explain a rule under one of these keys, since JSON has no comments.
_REMARKS = (
    "comment",
    "description",
    "note",
    "doc",
    "name",
    "title",
    "why",
    "source",
    "_",
    "$",
    "/",
)


class Repeated:
    """Both values of a key that an object holds twice."""

    def __init__(self, first: object, second: object) -> None:
        self.first = first
        self.second = second


def with_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object without losing the first value of a repeated key, as `json` would."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        found[key] = value if found.get(key, value) == value else Repeated(found[key], value)
    return found


def is_guards(place: str) -> bool:
    """Whether a place, such as `guard.rules[0]`, is in the guard's options."""
    return place.partition(".")[0] == "guard"


class Merger:
    """Knows the schema keywords that manifests may use, and four of hookgen's own.

    `x-command` marks a list that is one command, which is replaced rather than added to.
    `x-personal` marks a value that a committed file may not hold.
    `x-inside` marks a path that a committed file must keep inside the project. Those that a
    personal file set are collected in `personal`.
    `x-name` marks the name of a recipe.

    faults: each place whose value was left out, and why.
    repairs: the mistakes whose meaning was clear, so that nothing was left out.
    """

    def __init__(self, is_personal: Callable[[], bool], personal: set[str]) -> None:
        self.is_personal = is_personal
        self.personal = personal
        self.faults: list[tuple[str, str]] = []
        self.repairs: list[str] = []

    def merge(self, base: Any, layer: Any, schema: dict[str, Any], place: str) -> Any:
        """Return the value with `layer` applied to `base`, or None if it is now unset."""
        if layer is None:
            self.personal -= {old for old in self.personal if f"{old}.".startswith(f"{place}.")}
            return None
        if isinstance(layer, Repeated):
            return self._merge_repeated(base, layer, schema, place)
        if isinstance(layer, str) and is_guards(place) and "array" in schema.get("type", ()):
            self.repairs.append(f"{place} is not a list, and is read as a list of one")
            layer = [layer]
        if isinstance(layer, str) and is_guards(place) and layer.lower() in schema.get("enum", ()):
            layer = layer.lower()
        if isinstance(layer, float) and layer.is_integer():
            layer = int(layer)
        fault = self._fault(layer, schema)
        if fault:
            self.faults.append((place, fault))
            return base
        if schema.get("x-inside"):
            (self.personal.add if self.is_personal() else self.personal.discard)(place)
        if isinstance(layer, dict):
            return self._merge_objects(base, layer, schema, place)
        if isinstance(layer, list):
            return self._merge_lists(base, layer, schema, place)
        return layer

    def _merge_repeated(
        self, base: Any, layer: Repeated, schema: dict[str, Any], place: str
    ) -> Any:
        """Combine two lists or objects, as between files. Other values are in conflict."""
        if isinstance(layer.second, (list, dict)) and not schema.get("x-command"):
            self.repairs.append(f"{place} is given twice, and both apply")
        elif is_guards(place):
            self.faults.append((place, "is given twice, with different values"))
            return base
        else:
            self.repairs.append(f"{place} is given twice, and the last one applies")
        return self.merge(self.merge(base, layer.first, schema, place), layer.second, schema, place)

    def _merge_objects(
        self, base: Any, layer: dict[str, Any], schema: dict[str, Any], place: str
    ) -> Any:
        merged = dict(base) if isinstance(base, dict) else {}
        known, other = schema.get("properties", {}), schema.get("additionalProperties", {})
        prefix = f"{place}." if place else ""
        for typed, value in layer.items():
            key = self._meant(typed, list(known), prefix) if other is False else typed
            if key is None:
                continue
            where, inner = prefix + key, known.get(key, other)
            merged[key] = self.merge(merged.get(key), value, {} if inner is True else inner, where)
            if merged[key] is None:
                del merged[key]
        missing = [key for key in schema.get("required", ()) if key not in merged]
        if missing:
            self.faults.append((place, f"has no {missing[0]}"))
            return base
        return merged

    def _meant(self, key: str, known: list[str], prefix: str) -> str | None:
        """Return the option that `key` stands for. Only the guard's are found when misspelt."""
        if key in known:
            return key
        if key.lower().startswith(_REMARKS):
            self.repairs.append(f"{prefix}{key} is not an option, and is read as a comment")
            return None
        from difflib import get_close_matches

        for meant in get_close_matches(key.lower(), known, n=1, cutoff=0.75):
            if is_guards(prefix + meant):
                self.repairs.append(f"{prefix}{key} is not an option, and is read as {meant}")
                return meant
        self.faults.append((prefix + key, "is not an option"))
        return None

    def _merge_lists(self, base: Any, layer: list[Any], schema: dict[str, Any], place: str) -> Any:
        faults_before = len(self.faults)
        items = []
        for index, item in enumerate(layer):
            known = len(self.faults)
            checked = self.merge(None, item, schema.get("items", {}), f"{place}[{index}]")
            # Drop the whole item: a rule with one condition missing would match too much.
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
            return f"is not one of {', '.join(str(choice) for choice in schema['enum'] if choice)}"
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
