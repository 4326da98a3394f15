"""The tables in this folder as typed records. README.md explains the keys of languages.json."""

from __future__ import annotations

import json
import os
from collections.abc import Callable

from recipes._runtime import Json, data, patterns

# File names or globs, each with a regular expression that the file must match, or "" for any text.
Signs = dict[str, str]


class Row:
    """A row of a table. A key that the row omits has the default that its class gives."""

    def __init__(self, **row: object) -> None:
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


class KnownTool(Row):
    """A formatter or a linter."""

    # `signs` show that a project uses the tool. `hints` only show that it is installed.
    signs: Signs = {}
    hints: Signs = {}
    # Tools that win even if their signs are further up, and tools that a project may use instead.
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
    # relative, and as regular expressions. If a tool has no command, no other runs instead.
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
        super().__init__(**row)
        self.exclusions = [Exclusion(**rule) for rule in row.get("exclusions", [])]
        self.wrapper = Wrapper(**row["wrapper"]) if "wrapper" in row else None

    def also_takes(self, path: str) -> bool:
        """Return True for a file that the tool can format, but that is not of its main type."""
        return patterns.matches(self.also, os.path.basename(path))


class Form(Row):
    run: str
    signs: Signs


class Trap(Row):
    command: str
    signs: Signs
    why: str


class KnownCheck(Row):
    """A check that a language's projects often have. `needs` is copied to the configuration."""

    run: str
    cost: int
    needs: Json
    whole = ""
    fix = ""
    env: dict[str, str] = {}
    signs: Signs = {}
    package = ""
    unless = ""
    usual: bool | Json = False
    built = False

    def __init__(self, name: str, row: Json, language: Language) -> None:
        super().__init__(**row)
        self.name = name
        self.language = language.name
        self.paths: list[str] = row.get("paths", language.files)
        self.settings = [*language.also, *language.markers]
        self.forms = [Form(**form) for form in row.get("forms", [])]
        self.trap = Trap(**row["trap"]) if "trap" in row else None
        self.tool: str = self.needs.get("tool", name)
        self.needed_files: list[str] = self.needs.get("files", [])
        self.needed_texts: dict[str, str] = self.needs.get("contains", {})


class Manager(Row):
    name = ""
    signs: Signs = {}
    script = ""
    before_flags = ""
    exec = ""


class Links(Row):
    name: str
    uses: str


class Language(Row):
    title: str
    files: list[str]
    markers: Signs
    formatters: list[str]
    shebang = "(?!)"
    also: list[str] = []
    scripts = ""
    one_build = False

    def __init__(self, name: str, row: Json) -> None:
        super().__init__(**row)
        self.name = name
        self.links = Links(**row["links"]) if "links" in row else None
        managers = row.get("managers", {})
        self.managers = [Manager(name=key, **managers[key]) for key in managers]
        self.checks = [KnownCheck(key, check, self) for key, check in row.get("checks", {}).items()]


class Group(Row):
    """Files that a sign can name together, as `@tasks`. `around` wraps the sign's expression."""

    files: list[str]
    around = "{text}"


class CodeGenerator(Row):
    signs: Signs
    check: Json


class Layout(Row):
    """What projects usually keep where, from places.json."""

    # Folders of other people's code or of build output, and folders of tests, examples and docs.
    foreign: list[str]
    aside: list[str]
    # For a manifest such as Flutter's, the folders beside it that only wrap the app for a platform.
    shells: dict[str, list[str]]
    generated: list[str]

    def __init__(self, row: Json) -> None:
        super().__init__(**row)
        self.groups = {name: Group(**group) for name, group in row["groups"].items()}
        generators = row.get("generators", {})
        self.generators = {name: CodeGenerator(**generators[name]) for name in generators}


class Tables:
    """`read` returns a table by its file's name. `init` passes one that reads another template."""

    def __init__(self, read: Callable[[str], Json]) -> None:
        self.languages = {key: Language(key, row) for key, row in read("languages.json").items()}
        self.formatters = {key: KnownTool(key, row) for key, row in read("formatters.json").items()}
        self.linters = {key: KnownTool(key, row) for key, row in read("linters.json").items()}
        self.layout = Layout(read("places.json"))


TABLES = Tables(lambda name: json.loads(data.read(f"_languages/{name}")))
