"""How the project's formatter lays out JSON, so that it finds nothing to change in ours."""

import json
import re
from pathlib import Path
from typing import Any

import editorconfig
from pydantic import Field

from hookgen import BUNDLE, documents
from hookgen.models import Model
from recipes._runtime.jsontext import JsonText

_MAX_INDENT = 100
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


class JsonStyle(Model):
    indent: int = Field(le=_MAX_INDENT)
    tabs: bool
    width: int
    # The skill's template lays out its Markdown differently for Biome.
    biome: bool = False

    @classmethod
    def usual(cls) -> "JsonStyle":
        return cls(indent=2, tabs=False, width=80)

    @property
    def unit(self) -> str:
        """One level of indentation."""
        return "\t" if self.tabs else " " * self.indent

    def dump(self, value: object) -> str:
        """Return JSON text, laid out by the macro that lays out the generated files."""
        # Slow to import, and only a plugin install needs it.
        import jinja2

        environment = jinja2.Environment(
            "{%%", "%%}", "{{=", "}}", "{##", "##}", loader=jinja2.FileSystemLoader(BUNDLE)
        )
        environment.filters["to_json"] = json.dumps
        macros: Any = environment.get_template("templates/parts/json.jinja").module
        return f"{macros.layout(value, self)}\n"

    def compact(self, value: object, levels: int, depth: int = 0) -> str:
        """Return JSON text in which each value that is nested `levels` deep takes one line."""
        if not isinstance(value, dict) or not value or depth == levels:
            return json.dumps(value)
        margin = "\n" + self.unit * depth
        members = (
            f"{margin}{self.unit}{json.dumps(key)}: {self.compact(item, levels, depth + 1)}"
            for key, item in value.items()
        )
        return "{" + ",".join(members) + margin + ("}" if depth else "}\n")


def detect(root: Path) -> JsonStyle:
    found = JsonStyle.usual().written()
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
    found["indent"] = min(found["indent"], _MAX_INDENT)
    return JsonStyle(**found)


def rewritten(text: str, value: dict[str, Any]) -> str:
    """Edit the JSON `text` until it holds `value`, each key once. Unchanged members stay."""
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
