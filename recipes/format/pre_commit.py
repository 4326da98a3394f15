"""Applies the `files` and `exclude` of a pre-commit configuration.

Python has no YAML parser, so this goes by indentation. If it cannot read the configuration, the
file counts as excluded.
"""

from __future__ import annotations

import json
import re

# Each item of a list, at any depth: all up to its first key, its indentation, and its lines.
_ITEM = r"(?m)^(?=(( *)-\s+)(.*(?:\n(?:\2 .*)?$)*))"


def excludes(config: str, hook_name: str, path: str) -> bool:
    """Return True if hooks match the expression `hook_name`, and none of them would get `path`."""
    name = rf"(?<!\w)(?:{hook_name})(?!\w)"
    if not re.search(name, config):
        return False
    config = re.sub(r"(?m)^ *#.*", "", config)
    # Inline mappings, such as `{id: black, files: src}`, are not read.
    if re.search(r"[{,] *\"?(?:files|exclude)\"?: ", config):
        return True
    top, items = _mapping(config, ""), []
    for dash, _, lines in re.findall(_ITEM, config):
        indent = " " * len(dash.rpartition("\n")[2])
        items.append(_mapping(indent + lines, indent))
    hooks = [item for item in items if re.search(name, f"{item.get('id')} {item.get('entry')}")]
    anchors = {}
    for mapping in (top, *items):
        for written in mapping.values():
            if anchor := re.match(r"&(\S+)", written):
                anchors[f"*{anchor[1]}"] = written[anchor.end() :]

    def takes_path(mapping: dict[str, str]) -> bool:
        files = _scalar(mapping.get("files", ""), anchors)
        exclude = _scalar(mapping.get("exclude", "^$"), anchors)
        return bool(re.search(files, path)) and not re.search(exclude, path)

    try:
        return bool(hooks) and not (takes_path(top) and any(map(takes_path, hooks)))
    except (re.error, ValueError):
        return True


def _mapping(lines: str, indent: str) -> dict[str, str]:
    """Return each key that stands at `indent`, with its value as it is written."""
    return dict(re.findall(rf"(?m)^{indent}([\w-]+): *(.*(?:\n(?:{indent}[ -].*)?$)*)", lines))


def _scalar(written: str, anchors: dict[str, str]) -> str:
    """Return the string that a YAML value stands for, after following an alias."""
    first_word = "".join(written.split()[:1])
    text = re.sub(r"\A&\S+", "", anchors.get(first_word, written)).strip()
    # An expression on several lines starts with `(?x)`, so how YAML folds it does not matter.
    if text.startswith(("|", ">")):
        return text.partition("\n")[2].strip()
    if text.startswith('"'):
        return str(json.JSONDecoder(strict=False).raw_decode(text)[0])
    if quoted := re.match(r"'((?:[^']|'')*)'", text):
        return quoted[1].replace("''", "'")
    return re.sub(r" +#.*", "", text)
