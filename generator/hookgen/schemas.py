"""Builds JSON Schemas, and words each violation of one as a sentence."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hookgen.errors import HookgenError

if TYPE_CHECKING:
    from jsonschema import ValidationError

Key = tuple[str | int, ...]
Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
OBJECT: Schema = {"type": "object"}
_TYPES = {
    "string": "a string",
    "boolean": "true or false",
    "number": "a number",
    "integer": "a whole number",
    "array": "a list",
    "object": "an object",
}


@dataclass(frozen=True)
class Violation:
    key: Key
    rule: str
    problem: str
    fix: str

    @classmethod
    def missing(cls, key: Key, name: str) -> "Violation":
        return cls(key, "required", f'"{name}" is missing', f'Add "{name}".')

    @classmethod
    def wrong_value(cls, key: Key, rule: str, expected: str, value: object) -> "Violation":
        name = next((f'"{step}"' for step in reversed(key) if isinstance(step, str)), "The value")
        subject = f"An item of {name}" if key and isinstance(key[-1], int) else name
        problem = f"{subject} must be {expected}, not {_described(value, rule)}"
        return cls(key, rule, problem, f"Make it {expected}, or remove it.")

    def error_in(self, source: Path | str) -> HookgenError:
        place = f", at {'.'.join(map(str, self.key))}" if self.key else ""
        return HookgenError(f"{source}{place}: {self.problem}. {self.fix}")


def object_with(*required: str, **properties: Schema) -> Schema:
    return {**OBJECT, "required": list(required), "properties": properties}


def mapping_of(value: Schema, *required: str) -> Schema:
    return {**object_with(*required), "additionalProperties": value}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def violations(schema: Schema, value: object) -> Iterator[Violation]:
    # Slow to import, and `hookgen --help` validates nothing.
    from jsonschema import Draft7Validator

    errors = Draft7Validator(schema).iter_errors(value)
    yield from dict.fromkeys(worded for error in errors for worded in _worded(error))


def require(schema: Schema, value: object, path: Path) -> None:
    """Raise an error for the first violation in the content of the file at `path`."""
    if fault := next(violations(schema, value), None):
        raise fault.error_in(path)


def likely_meant(word: str, names: Iterable[str]) -> str | None:
    """Return the name that `word` is probably a typo of, ignoring case and separators."""
    by_letters = {_letters(name): name for name in names}
    close = get_close_matches(_letters(word), by_letters, n=1, cutoff=0.84)
    # Two swapped letters are too large a share of a short name to count as close.
    close += [name for name in by_letters if sorted(name) == sorted(_letters(word))]
    return by_letters[close[0]] if close else None


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def _worded(error: "ValidationError") -> Iterator[Violation]:
    key = tuple(error.absolute_path)
    rule = str(error.validator)
    wanted: Any = error.validator_value
    schema: Any = error.schema
    value: Any = error.instance
    if rule == "required":
        for missing in (name for name in wanted if name not in value):
            yield Violation.missing(key, missing)
    elif rule == "additionalProperties":
        known = schema.get("properties", {})
        for extra in (name for name in value if name not in known):
            meant = likely_meant(extra, known)
            fix = f'Write "{meant}".' if meant else f"Remove it. The keys are: {', '.join(known)}."
            yield Violation((*key, extra), rule, f'"{extra}" is not a known key', fix)
    else:
        yield Violation.wrong_value(key, rule, _expected(rule, wanted, schema), value)


def _expected(rule: str, wanted: Any, schema: Schema) -> str:
    match rule:
        case "type":
            kinds = [wanted] if isinstance(wanted, str) else wanted
            return " or ".join(_TYPES[kind] for kind in kinds if kind in _TYPES)
        case "enum":
            return " or ".join(json.dumps(choice) for choice in wanted if choice is not None)
        case "exclusiveMinimum":
            return f"more than {wanted}"
        case "minimum":
            return f"at least {wanted}"
        case "minItems":
            return f"a list of at least {wanted}"
    return str(schema.get("title", f"a value that meets {rule} {json.dumps(wanted)}"))


def _described(value: object, rule: str) -> str:
    """Describe a value without quoting free text, which may be a token or a private address."""
    match value:
        case dict():
            return "an object"
        case list():
            return "a list" if value else "an empty list"
        case str() if rule != "enum":
            return "a string" if rule == "type" else "this text"
    return json.dumps(value, default=str)[:60]
