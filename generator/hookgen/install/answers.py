"""An installation's answers file, which a person may have edited or a stranger committed."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from hookgen import documents
from hookgen.agents.settings import Skeleton
from hookgen.errors import HookgenError
from hookgen.install.published import Published
from hookgen.install.style import JsonStyle
from hookgen.models import InnerPath, Model, PlainName
from recipes._runtime.text import has_conflict_markers

FORMAT = 1
# YAML reads a commit such as 1234567, or a version such as 1.2, as a number.
_Label = Annotated[str, Field(strict=False, coerce_numbers_to_str=True)]


class ShippedRecipe(Model):
    """An own recipe that a plugin ships: its manifest's keys, and the text of each file."""

    name: PlainName
    sources: dict[InnerPath, str]


class PluginDetails(Model):
    """What `hookgen plugin` writes a plugin from."""

    name: PlainName = ""
    marketplace: str = ""
    author: str = ""
    repository: str = ""
    config: dict[str, Any] = {}
    own: list[ShippedRecipe] = []


class Answers(Model):
    """The answers that hookgen itself reads. The others are only passed on to the template."""

    template_url: str = Field(default="", alias="_src_path")
    commit: _Label = Field(default="", alias="_commit")
    # The version that hookgen last wrote. Plain `copier update` does not change it.
    hookgen_wrote: _Label = ""
    python: str = "python3"
    recipes: list[str] = []
    # The default recipes that the user has accepted or declined.
    offered: list[str] = []
    languages: list[str] = []
    agents: list[str] = []
    packages: list[InnerPath] = []
    checks: dict[str, dict[str, Any]] = {}
    guard_protect: list[str] = []
    # By question, a fingerprint of each item that `init` has offered.
    detected: dict[str, dict[str, str]] = {}
    json_style: JsonStyle = JsonStyle.usual()
    settings_before: Skeleton = Skeleton()
    # Only in a marketplace.
    plugin: PluginDetails = PluginDetails()
    # Only in a project whose hooks come from a plugin, which has no installed.json for the hashes.
    marketplace: Published | None = None
    written_once: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self.model_fields_set)

    @classmethod
    def parse(cls, text: str, file: Path) -> "Answers":
        if has_conflict_markers(text.encode()):
            raise HookgenError(f"{file} has merge conflict markers. Run: hookgen doctor --fix")
        values = documents.parse_yaml(text, file)
        if str(values.get("hookgen_format") or FORMAT) != str(FORMAT):
            raise HookgenError(f"{file} is from a newer hookgen. Upgrade hookgen.")
        return cls.read(values, file)
