"""Tells the parts of a configuration file that add protection from those that take it away.

A manifest marks each option of the first kind `x-protects`, and of the second `x-weakens`.
"""

from __future__ import annotations

from recipes._runtime.terms import Json


def added(layer: Json, config: Json, schema: Json) -> Json:
    """Return the parts of `layer` that add protection to `config`."""
    kept: Json = {}
    for recipe, option, rules in _marked(schema):
        section = layer.get(recipe)
        if rules.get("x-protects") and isinstance(section, dict):
            value = _adding(section.get(option), config.get(recipe, {}).get(option), rules)
            if value:
                kept.setdefault(recipe, {})[option] = value
    return kept


def removed(before: Json, after: Json, schema: Json) -> list[str]:
    """Return the options in which the configuration `after` protects less than `before`."""
    found = []
    for recipe, option, rules in _marked(schema):
        if recipe not in before.get("recipes", ()) or recipe in before.get("disable", ()):
            continue
        default = rules.get("default")
        old, new = (config.get(recipe, {}).get(option, default) for config in (before, after))
        if recipe in after.get("disable", ()):
            found.append(f"disable: {recipe}")
        elif _is_weaker(old, new, rules):
            found.append(f"{recipe}.{option}")
    return sorted(set(found))


def _marked(schema: Json) -> list[tuple[str, str, Json]]:
    return [
        (recipe, option, rules)
        for recipe, section in schema["properties"].items()
        for option, rules in section.get("properties", {}).items()
        if rules.get("x-protects") or rules.get("x-weakens")
    ]


def _adding(value: object, old: object, rules: Json) -> object:
    if isinstance(value, list):
        return [item for item in value if not _is_exception(item)]
    if isinstance(value, dict):
        taken = old if isinstance(old, dict) else {}
        return {key: item for key, item in value.items() if key not in taken}
    is_level = value and value in rules.get("enum", ())
    return value if is_level and not _is_weaker(old or rules["default"], value, rules) else None


def _is_weaker(old: object, new: object, rules: Json) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        gained = [item for item in new if item not in old]
        if rules.get("x-weakens"):
            return bool(gained)
        return any(item not in new for item in old) or bool(old and any(map(_is_exception, gained)))
    if isinstance(old, dict) and isinstance(new, dict):
        return any(new.get(key) != item for key, item in old.items())
    return "enum" in rules and bool(rules["enum"].index(new) < rules["enum"].index(old))


def _is_exception(item: object) -> bool:
    return isinstance(item, str) and item.startswith("!")
