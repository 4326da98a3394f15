"""How the project's formatter lays out JSON, so that it finds nothing to change in ours."""

import json
import re
from pathlib import Path
from typing import Any

import editorconfig

from hookgen import BUNDLE, documents
from hookgen.bundle.catalogue import Answers
from hookgen.install.answers import MAX_INDENT
from recipes._runtime.jsontext import JsonText

_DEFAULT: dict[str, Any] = {"indent": 2, "tabs": False, "width": 80}
# Each tool's configuration files, and its defaults where they are not two spaces and 80 columns.
_TOOLS: list[tuple[tuple[str, ...], dict[str, Any]]] = [
    (("biome.json", "biome.jsonc"), {"tabs": True, "biome": True}),
    ((".prettierrc*", "prettier.config.*"), {}),
    (("dprint.json*", ".dprint.json*"), {"width": 120}),
    (("deno.json*",), {}),
    (("package.json",), {}),
]
_SETTINGS = {
    "tabs": "indentStyle|useTabs",
    "indent": "indentWidth|tabWidth",
    "width": "lineWidth|printWidth",
}
_EDITORCONFIG = {"tabs": "indent_style", "indent": "indent_size", "width": "max_line_length"}


def detect(root: Path) -> dict[str, Any]:
    found = dict(_DEFAULT)
    text = ""
    for patterns, defaults in _TOOLS:
        if files := [file for pattern in patterns for file in root.glob(pattern) if file.is_file()]:
            found |= defaults
            text = documents.skim(files[0])
            break
    values = _editorconfig(root)
    # A section for JSON, where the tool has one, outranks the general settings.
    for part in (text, *re.findall(r'"json"\s*:\s*\{[^}]*', text)):
        for key, names in _SETTINGS.items():
            if match := re.search(rf"""\b(?:{names})["']?\s*[:=]\s*["']?(\w+)""", part):
                values[key] = match[1]
    if "tabs" in values:
        found["tabs"] = values.pop("tabs").lower() in ("tab", "true")
    found |= {key: int(value) for key, value in values.items() if value.isdecimal()}
    return found | {"indent": min(found["indent"], MAX_INDENT)}


def indent(answers: Answers) -> str:
    chosen = answers.get("json_style", {})
    return "\t" if chosen.get("tabs") else " " * int(chosen.get("indent", 2))


def layout(value: object, answers: Answers) -> str:
    """Return JSON text, laid out by the macro that lays out the generated files."""
    # Slow to import, and only a plugin install needs it.
    import jinja2

    environment = jinja2.Environment(
        "{%%", "%%}", "{{=", "}}", "{##", "##}", loader=jinja2.FileSystemLoader(BUNDLE)
    )
    environment.filters["to_json"] = json.dumps
    macros: Any = environment.get_template("templates/parts/json.jinja").module
    return f"{macros.layout(value, _DEFAULT | answers.get('json_style', {}))}\n"


def compact(value: object, answers: Answers, levels: int, depth: int = 0) -> str:
    """Return JSON text in which each value that lies so many `levels` down takes one line."""
    if not isinstance(value, dict) or not value or depth == levels:
        return json.dumps(value)
    margin = "\n" + indent(answers) * depth
    members = (
        f"{margin}{indent(answers)}{json.dumps(key)}: {compact(item, answers, levels, depth + 1)}"
        for key, item in value.items()
    )
    return "{" + ",".join(members) + margin + ("}" if depth else "}\n")


def rewritten(text: str, value: dict[str, Any]) -> str:
    """A JSON text made to hold `value`, each key once. A member that is the same stays as it is."""
    document = JsonText(text)

    def rewrite(place: tuple[str, ...], wanted: dict[str, Any]) -> None:
        for key in document.repeated_keys(place):
            document.remove((*place, key))
        present = document.get(place)
        for key, item in wanted.items():
            if key not in present:
                document.append(place, item, key=key)
            elif isinstance(item, dict) and isinstance(present[key], dict):
                rewrite((*place, key), item)
            elif item != present[key]:
                document.replace((*place, key), item)
        for key in present.keys() - wanted.keys():
            document.remove((*place, key))

    rewrite((), value)
    return document.text


def _editorconfig(root: Path) -> dict[str, str]:
    try:
        found = editorconfig.get_properties(str(root / ".claude" / "hookgen.json"))
    except (editorconfig.EditorConfigError, ValueError):
        return {}
    return {key: found[name] for key, name in _EDITORCONFIG.items() if name in found}
