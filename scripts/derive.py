"""Rewrites what is derived: the manifests' `files`, this repository's plugin, and the docs' tables.

Run from the repository's root: python -m scripts.derive
"""

import json
import re
from pathlib import Path
from typing import Any

from hookgen.bundle import source
from hookgen.bundle.catalogue import Catalogue
from hookgen.bundle.template import scratch_folder
from hookgen.install import installation

ROOT = Path(__file__).parents[1]
PLUGIN_FILES = (
    ".claude-plugin/plugin.json",
    "__main__.py",
    "config.schema.json",
    "defaults.json",
    "hooks/hooks.json",
    "hooks/launch.sh",
    "skills/hookgen/SKILL.md",
)
# What a recipe's folder holds for the command line alone, and users' repositories do not get.
NOT_SHIPPED = ("*.yml", "*.pyc", ".*", "diagnose.py", "SKILL.md")


def manifests() -> dict[Path, str]:
    """Each manifest, with its `files` listing what its folder holds."""
    derived = {}
    for path in ROOT.glob("recipes/*/recipe.yml"):
        found = (file.relative_to(path.parent) for file in path.parent.rglob("*") if file.is_file())
        names = sorted(file.as_posix() for file in found if not any(map(file.match, NOT_SHIPPED)))
        listing = "files:\n" + "".join(f"  - {name}\n" for name in names)
        derived[path] = re.sub(r"(?m)^files:.*\n(  - .*\n)*", listing, path.read_text())
    return derived


def files() -> dict[Path, str]:
    template = source.own()
    plugin = installation.at("plugin", scratch_folder(), "hookgen")
    about = {"name": "hookgen", "marketplace": "hookgen", "repository": "", "author": "hookgen"}
    rendered = template.render(plugin.answers_file, plugin.scope, {"plugin": about})
    derived = {ROOT / name: rendered[plugin.folder / name].decode() for name in PLUGIN_FILES}
    for page, name, text in (
        ("recipes.md", "recipes", _recipes(template.catalogue)),
        ("configuration.md", "options", _options(template.catalogue)),
        ("commands.md", "questions", _questions(template.catalogue)),
    ):
        path = ROOT / "docs" / page
        before, _, after = re.split(
            rf"(?s)(?<=<!-- derived: {name} -->\n)(.*?)(?=<!-- end -->)", path.read_text()
        )
        derived[path] = f"{before}\n{text}\n{after}"
    return derived


def _recipes(catalogue: Catalogue) -> str:
    return _table(
        ["Recipe", "Default", "Does", "Events"],
        [
            [
                f"`{name}`",
                "on" if recipe.default else "off",
                recipe.summary,
                ", ".join(recipe.event_names),
            ]
            for name, recipe in catalogue.recipes.items()
        ],
    )


def _options(catalogue: Catalogue) -> str:
    return _table(
        ["Option", "Default", "Meaning"],
        [
            [
                f"`{name}.{option}`",
                _default(schema),
                schema["description"] + _values(schema, "enum"),
            ]
            for name, recipe in catalogue.recipes.items()
            for option, schema in recipe.options.items()
        ],
    )


def _questions(catalogue: Catalogue) -> str:
    return _table(
        ["Key", "Default", "Question"],
        [
            [
                f"`{name}`",
                _default(question.written()),
                question.help + _values(question.written(), "choices"),
            ]
            for name, question in catalogue.questions.items()
            if question.help
        ],
    )


def _default(schema: dict[str, Any]) -> str:
    return f"`{json.dumps(schema['default'])}`" if "default" in schema else ""


def _values(schema: dict[str, Any], key: str) -> str:
    listed = schema.get(key, [])
    values = listed.values() if isinstance(listed, dict) else listed
    return f" One of {', '.join(f'`{json.dumps(value)}`' for value in values)}." if values else ""


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


if __name__ == "__main__":
    # The plugin is rendered from the manifests, so they are written first.
    for step in (manifests, files):
        for path, text in step().items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
