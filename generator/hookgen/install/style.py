"""How the project's formatter lays out JSON, so that it finds nothing to change in ours."""

import configparser
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from hookgen.bundle.catalogue import Answers

# Each tool's configuration files, and its defaults where they are not two spaces and 80 columns.
_TOOLS: list[tuple[tuple[str, ...], dict[str, Any]]] = [
    (("biome.json", "biome.jsonc"), {"tabs": True}),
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
    found: dict[str, Any] = {"indent": 2, "tabs": False, "width": 80}
    text = ""
    for patterns, defaults in _TOOLS:
        if files := [file for pattern in patterns for file in root.glob(pattern) if file.is_file()]:
            found |= defaults
            text = files[0].read_text(encoding="utf-8", errors="replace")
            break
    values = _editorconfig(root / ".editorconfig")
    # A section for JSON, where the tool has one, outranks the general settings.
    for part in (text, *re.findall(r'"json"\s*:\s*\{[^}]*', text)):
        for key, names in _SETTINGS.items():
            if match := re.search(rf"""\b(?:{names})["']?\s*[:=]\s*["']?(\w+)""", part):
                values[key] = match[1]
    if "tabs" in values:
        found["tabs"] = values.pop("tabs").lower() in ("tab", "true")
    return found | {key: int(value) for key, value in values.items() if value.isdecimal()}


def indent(answers: Answers) -> str:
    chosen = answers.get("json_style", {})
    return "\t" if chosen.get("tabs") else " " * int(chosen.get("indent", 2))


def _editorconfig(path: Path) -> dict[str, str]:
    parser = configparser.ConfigParser(strict=False, interpolation=None, allow_no_value=True)
    with suppress(OSError, ValueError, configparser.Error):
        parser.read_string("[top]\n" + path.read_text(encoding="utf-8-sig"))
    return {
        key: parser[section][name]
        for section in parser.sections()
        if section in ("*", "**") or re.search(r"\*\.(json|\{.*\bjson\b.*\})$", section)
        for key, name in _EDITORCONFIG.items()
        if parser[section].get(name)
    }
