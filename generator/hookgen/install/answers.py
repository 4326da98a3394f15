"""Reads an answers file, which a person may have edited or a stranger committed."""

from pathlib import Path
from typing import Any

from hookgen import documents, schemas
from hookgen.bundle.catalogue import Answers
from hookgen.errors import HookgenError
from hookgen.install import merging

FORMAT = 1
_TEXT = {"type": "string"}
_NAMES = {"type": "array", "items": _TEXT}
_OBJECT = {"type": "object"}
_FOLDER = {"type": "string", "pattern": r"^\w[\w.-]*$", "title": "a plain name"}
_PATH = {
    "type": "string",
    "pattern": r"^(?![/\\]|\w:)(?!(.*[/\\])?\.\.([/\\]|$))[^\x00-\x1f]+$",
    "title": "a path inside the repository",
}


def _object(*required: str, **properties: Any) -> dict[str, Any]:
    return {**_OBJECT, "required": list(required), "properties": properties}


_OWN_RECIPE = _object("name", "sources", name=_FOLDER, sources={**_OBJECT, "propertyNames": _PATH})
SCHEMA = _object(
    _src_path=_TEXT,
    python=_TEXT,
    recipes=_NAMES,
    languages=_NAMES,
    agents=_NAMES,
    offered=_NAMES,
    packages={"type": "array", "items": _PATH},
    detected={**_OBJECT, "additionalProperties": _OBJECT},
    settings_before=_OBJECT,
    json_style=_object(indent={"type": "integer", "maximum": 100}, width={"type": "integer"}),
    plugin=_object(name=_FOLDER, own={"type": "array", "items": _OWN_RECIPE}),
    marketplace=_object(
        *("name", "plugin", "source", "recipes", "answers", "before"),
        name=_FOLDER,
        plugin=_FOLDER,
        source={**_OBJECT, "additionalProperties": _TEXT, "minProperties": 2},
        recipes=_NAMES,
        answers=_OBJECT,
        before=_object(keys=_NAMES, file={"type": "string", "pattern": r"^[\s\ufeff{}]*$"}),
    ),
)


def read(file: Path) -> Answers:
    return parse(documents.read_text(file) or "", file)


def parse(text: str, file: Path) -> Answers:
    if merging.has_conflict(text.encode()):
        raise HookgenError(f"{file} has merge conflict markers. Run: hookgen doctor --fix")
    answers = documents.parse_yaml(text, file)
    if str(answers.get("hookgen_format", FORMAT)) != str(FORMAT):
        raise HookgenError(f"{file} is from a newer hookgen. Upgrade hookgen.")
    if answers:
        schemas.require(SCHEMA, answers, file)
    return answers
