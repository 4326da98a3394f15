"""The base of the typed records that the command line reads from YAML and JSON files."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from hookgen.schemas import Violation

# What each kind of pydantic's errors asks for. Its own messages name Python's types and classes.
_EXPECTED = {
    "string_type": "a string",
    "invalid_key": "a string",
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
    "less_than_equal": "at most {le}",
    "too_short": "an object with at least {min_length} keys",
    "value_error": "{error}",
}


class Model(BaseModel):
    """Keeps the keys that it does not declare, since a fork or another release may have more."""

    # Without `strict`, `timeout: yes` would be read as one second.
    model_config = ConfigDict(extra="allow", strict=True, defer_build=True)

    @classmethod
    def read(cls, value: object, source: Path | str) -> Self:
        """Return `value` as a record, or raise an error that names `source` and the wrong key."""
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            raise _worded(error.errors()[0]).error_in(source) from None

    def written(self) -> dict[str, Any]:
        """Return the keys that were read or assigned, spelled as in the file."""
        return self.model_dump(by_alias=True, exclude_unset=True)


def _worded(fault: Mapping[str, Any]) -> Violation:
    kind, key, value = fault["type"], fault["loc"], fault["input"]
    if kind == "missing":
        return Violation.missing(key[:-1], key[-1])
    expected = _EXPECTED.get(kind, "a valid value").format(**fault.get("ctx", {}))
    if kind == "invalid_key" or "[key]" in key:
        # The place ends with the key itself, which pydantic may follow with this mark.
        steps = tuple(step for step in key if step != "[key]")
        fix = "Change it." if isinstance(value, str) else "Put it in quotes."
        return Violation(steps[:-1], kind, f"The key {value} must be {expected}", fix)
    return Violation.wrong_value(key, "type" if kind.endswith("_type") else kind, expected, value)


def must_be(description: str, test: Callable[[Any], object]) -> AfterValidator:
    """Return a rule for a field. `description` completes the sentence "It must be ..."."""

    def check(value: object) -> object:
        if not test(value):
            raise ValueError(description)
        return value

    return AfterValidator(check)


def stays_inside(name: str) -> bool:
    """Return True if `name` is a relative path that cannot leave its folder on any system."""
    path = PureWindowsPath(name)
    is_text = re.fullmatch(r"[^\x00-\x1f\ud800-\udfff]+", name)
    return bool(is_text) and not path.anchor and ".." not in path.parts


InnerPath = Annotated[str, must_be("a path inside the project", stays_inside)]
PlainName = Annotated[str, must_be("a plain name", re.compile(r"\w[\w.-]*").fullmatch)]
# `float` would turn 30 into 30.0, and `int | float` would give one error for each type.
Number = Annotated[Any, must_be("a number", lambda value: type(value) in (int, float))]
