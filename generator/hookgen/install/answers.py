"""Reads an answers file, which a person may have edited or a stranger committed."""

from pathlib import Path

from hookgen import documents, schemas
from hookgen.bundle.catalogue import Answers
from hookgen.bundle.shapes import PLAIN_NAME
from hookgen.errors import HookgenError
from hookgen.schemas import OBJECT, TEXT, list_of, mapping_of, object_with
from recipes._runtime.text import has_conflict_markers

FORMAT = 1
MAX_INDENT = 100
_NAMES = list_of(TEXT)
_NO_CONTENT = {"type": "string", "pattern": r"^[\s\ufeff{}]*$"}
_PATH = {
    "type": "string",
    "pattern": r"^(?![/\\]|\w:)(?!(.*[/\\])?\.\.([/\\]|$))[^\x00-\x1f]+$",
    "title": "a path inside the repository",
}


_OWN_RECIPE = object_with(
    "name", "sources", name=PLAIN_NAME, sources={**OBJECT, "propertyNames": _PATH}
)
SCHEMA = object_with(
    _src_path=TEXT,
    python=TEXT,
    recipes=_NAMES,
    languages=_NAMES,
    agents=_NAMES,
    offered=_NAMES,
    packages=list_of(_PATH),
    checks=mapping_of(OBJECT),
    guard_protect=_NAMES,
    detected=mapping_of(OBJECT),
    settings_before=mapping_of(TEXT, files=mapping_of(mapping_of(TEXT))),
    json_style=object_with(
        *("indent", "tabs", "width"),
        indent={"type": "integer", "maximum": MAX_INDENT},
        tabs={"type": "boolean"},
        width={"type": "integer"},
    ),
    plugin=object_with(name=PLAIN_NAME, own=list_of(_OWN_RECIPE)),
    marketplace=object_with(
        *("name", "plugin", "source", "recipes", "answers", "before"),
        name=PLAIN_NAME,
        plugin=PLAIN_NAME,
        source={**mapping_of(TEXT), "minProperties": 2},
        recipes=_NAMES,
        answers=OBJECT,
        before=object_with(keys=_NAMES, file=_NO_CONTENT, empty=mapping_of(_NO_CONTENT)),
    ),
)


def parse(text: str, file: Path) -> Answers:
    if has_conflict_markers(text.encode()):
        raise HookgenError(f"{file} has merge conflict markers. Run: hookgen doctor --fix")
    answers = documents.parse_yaml(text, file)
    if str(answers.get("hookgen_format") or FORMAT) != str(FORMAT):
        raise HookgenError(f"{file} is from a newer hookgen. Upgrade hookgen.")
    if answers:
        schemas.require(SCHEMA, answers, file)
    return answers
