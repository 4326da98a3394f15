"""The base of the typed records that the command line reads from YAML and JSON files."""

import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from hookgen.errors import HookgenError


class Model(BaseModel):
    """Keeps the keys that it does not declare, since a fork or another release may have more."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    @classmethod
    def read(cls, value: object, source: Path | str) -> Self:
        """Return `value` as a record, or raise an error that names `source` and the wrong key."""
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            problem = fault.get("ctx", {}).get("error", fault["msg"])
            raise HookgenError(f"{source}, at {place}: {problem}.") from None

    def written(self) -> dict[str, Any]:
        """Return the keys that were read or assigned, spelled as in the file."""
        return self.model_dump(by_alias=True, exclude_unset=True)


def must_be(description: str, test: Callable[[str], object]) -> AfterValidator:
    """Return a rule for a text field."""

    def check(text: str) -> str:
        if not test(text):
            raise ValueError(f"It must be {description}")
        return text

    return AfterValidator(check)


def stays_inside(name: str) -> bool:
    """Return True if `name` is a relative path that cannot leave its folder on any system."""
    path = PureWindowsPath(name)
    is_text = re.fullmatch(r"[^\x00-\x1f\ud800-\udfff]+", name)
    return bool(is_text) and not path.anchor and ".." not in path.parts


InnerPath = Annotated[str, must_be("a path inside the project", stays_inside)]
PlainName = Annotated[str, must_be("a plain name", re.compile(r"\w[\w.-]*").fullmatch)]
