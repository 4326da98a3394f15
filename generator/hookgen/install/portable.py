"""What a plugin can take from a project: all that does not describe that project alone."""

from typing import Any

from hookgen import documents
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.install.scopes import Installation

_FILE_KEYS = ("$schema", "version")


def answers(project: Installation, catalogue: Catalogue) -> Answers:
    """The project's recipes and their answers, except those that describe its own tools."""
    bound = {name for name, schema in catalogue.answer_schemas.items() if schema.get("x-project")}
    carried = {"recipes", *catalogue.questions} - bound
    return {name: value for name, value in project.answers().items() if name in carried}


def config(project: Installation, catalogue: Catalogue) -> tuple[dict[str, Any], list[str]]:
    """The team's configuration, and the options left out because another repository lacks them."""
    file, left_out = project.root / ".claude" / "hookgen.json", []
    project.check(file)
    config = documents.read_json(file)
    for name, recipe in catalogue.recipes.items():
        section = config.get(name)
        for option, schema in recipe.manifest.get("options", {}).items():
            stays = schema.get("x-project") or schema.get("x-personal")
            if not stays or not isinstance(section, dict) or option not in section:
                continue
            value = section.pop(option)
            if kept := _with_needs(value):
                section[option] = kept
            if value and kept != value:
                left_out.append(f"{name}.{option}")
    return {
        key: value for key, value in config.items() if value and key not in _FILE_KEYS
    }, left_out


def _with_needs(value: object) -> dict[str, Any]:
    """The checks that say how to tell whether a repository has them."""
    entries = value.items() if isinstance(value, dict) else ()
    return {name: entry for name, entry in entries if isinstance(entry, dict) and "needs" in entry}
