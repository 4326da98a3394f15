"""The tables in recipes/_languages as typed records. Each key that a row omits has its default."""

from __future__ import annotations

import json
import os

from recipes._runtime import Json, data, patterns

# File names or globs, each with a regular expression that the file must match, or "" for any text.
Signs = dict[str, str]


class Row:
    def __init__(self, row: Json) -> None:
        vars(self).update(row)


class Exclusion(Row):
    """The keys of a settings file that leave files out, by the kind of value that they hold."""

    file = ""
    table = ""
    regex: list[str] = []
    patterns: list[str] = []
    only: list[str] = []


class Wrapper(Row):
    """A build tool's wrapper script, its settings file, and the folder that it downloads to."""

    program = ""
    settings = ""
    cache = ""


class Entry(Row):
    """A formatter or a linter."""

    # The signs that a project uses the tool, and that it only has it. Signs are tried first.
    signs: Signs = {}
    hints: Signs = {}
    # Tools that win even if their signs are further up, and tools that cast doubt on this one.
    yields_to: list[str] = []
    rivals: list[str] = []
    # The signs of settings that hookgen cannot pass on.
    unless: Signs = {}
    # A linter's language. A tool's own file types, and those that it can also format.
    language = ""
    files: list[str] = []
    also: list[str] = []
    # Where files are excluded: in the tool itself, in an ignore file, and in its settings.
    never: list[str] = []
    ignore_file = ""
    exclusions: list[Exclusion]
    # Matches the start of a project's own command for it, whose paths limit what is formatted.
    invoked = ""
    # Matches the `id` or `entry` of its pre-commit hooks. By default it is the tool's name.
    hook: str

    # `{file}` is one path. `{files}`, `{relative}` and `{patterns}` are several: absolute,
    # relative, and as regular expressions. An entry with no command keeps other tools away.
    command: list[str] = []
    # How the tool gets a text: on "stdin", in a "likeness" of the tree, or "beside" the real file.
    input = "stdin"
    # Options to add and launchers to use, each with its signs. `{0}` is what a sign captured.
    flags: dict[str, Signs] = {}
    through: dict[str, Signs] = {}
    wrapper: Wrapper | None
    runs_in_files_folder = False
    env: dict[str, str] = {}
    # Matches the output of a run that did its work, although it failed.
    remarks = "(?!)"
    # What to tell the user if the tool is missing, and an equivalent to try first.
    install = ""
    fallback = ""

    # A formatter waits for Stop, always or on these signs, and `meanwhile` runs after each edit.
    at_stop = False
    at_stop_if: Signs = {}
    meanwhile = ""
    # The signs that a formatter's settings name the line ends.
    line_ends: Signs = {}
    # A linter runs only if `lint.slow` names it, or needs no signs.
    slow = False
    usual = False
    # Matches a linter's finding that the text does not parse.
    unparsed = "(?i)syntax.?error"

    def __init__(self, name: str, row: Json) -> None:
        self.name = self.hook = name
        super().__init__(row)
        self.exclusions = [Exclusion(rule) for rule in row.get("exclusions", [])]
        self.wrapper = Wrapper(row["wrapper"]) if "wrapper" in row else None

    def also_takes(self, path: str) -> bool:
        """Return True for a file that the tool can format, but that is not of its main type."""
        return patterns.matches(self.also, os.path.basename(path))


class Language(Row):
    files: list[str] = []
    shebang = "(?!)"
    formatters: list[str] = []


class Group(Row):
    """Files that a sign can name together, as `@tasks`. `around` wraps the sign's expression."""

    files: list[str] = []
    around = "{text}"


def _read(name: str) -> Json:
    table: Json = json.loads(data.read(f"_languages/{name}.json"))
    return table


FORMATTERS = {name: Entry(name, row) for name, row in _read("formatters").items()}
LINTERS = {name: Entry(name, row) for name, row in _read("linters").items()}
LANGUAGES = {name: Language(row) for name, row in _read("languages").items()}
_PLACES = _read("places")
GROUPS = {name: Group(row) for name, row in _PLACES["groups"].items()}
GENERATED_FILES: list[str] = _PLACES["generated"]
FOREIGN_FOLDERS: list[str] = _PLACES["foreign"]
SIDE_FOLDERS: list[str] = _PLACES["aside"]
