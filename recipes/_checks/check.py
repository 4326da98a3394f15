"""One check, and whether it applies."""

from __future__ import annotations

import glob
import os
import re
import shlex
from collections.abc import Callable

from recipes import _tools
from recipes._runtime import Options, patterns, state, worktree
from recipes._runtime.text import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    Command = str | list[str]

FILES = "{files}"
LINT, _TYPES, TESTS = 1, 2, 3
_PROSE = (
    r"(?i)\.(?:mdx?|markdown|rst|adoc)$"
    r"|(?:^|/)(?:licen[sc]e|copying|notice|authors|contributors|change(?:s|log)|news|readme)"
    r"(?:[-_][a-z]+)?(?:\.txt)?$|(?:^|/)docs?/(?!.*requirements).*\.(?:txt|png|jpe?g|gif|svg)$"
)
# A text file in one of these folders is input for a test or the program, and so is not prose.
_DATA = (
    r"(?i)(?:^|/)(?:_*(?:tests?|fixtures?|snapshots?)_*|testdata|templates?)/(?!(?:.*/)?readme\.)"
)
SOURCE = r"\.(?:py|[cm]?[jt]sx?|vue|go|rs|rb|java|kt|cs|php|swift|c|cc|cpp|h|exs?|dart|sh)$"
_TEST_FILE = r"(?i)(?:^|[/._-])(?:tests?|specs?|conftest)[/._-]|(?-i:Tests?)\.\w+$|\.bats$"
_HOOK_MANAGER = r"(?<![\w.-])(?:pre[-_]commit|prek)(?:\.exe)? run\b"


class CannotRun(Exception):
    """A check cannot give a result. The message says why, and what to do."""


class Needs:
    """What a project must have before a check runs there. The gate's manifest explains each."""

    def __init__(self, entry: Options) -> None:
        self.files: list[str] = entry.get("files", [])
        self.contains: dict[str, str] = entry.get("contains", {})
        self.tool: str = entry.get("tool", "")
        self.without: str = entry.get("without", "")


class Check:
    """Built from an `entry` under `checks`, with the manifest's defaults filled in.

    rewrites_files: it runs pre-commit, whose hooks may change files as they check them.
    twins: other checks with the same command. This one also runs for their `paths`.
    """

    def __init__(self, name: str, entry: Options, project: str) -> None:
        self.name = name
        self.project = project
        self.top = worktree.top(project) or project
        self.run: Command = entry.get("run") or ""
        self.whole: Command = entry.get("whole") or ""
        self.shown = shown(self.run)
        self.rewrites_files = re.search(_HOOK_MANAGER, self.shown) is not None
        is_own_fix = self.rewrites_files and FILES in self.shown
        self.fix: Command = entry.get("fix") or (self.run if is_own_fix else "")
        self.folder: str = os.path.normpath(os.path.join(project, entry["cwd"]))
        self.paths: list[str] = entry.get("paths", [])
        self.settings: list[str] = entry.get("settings", [])
        self.env: dict[str, str] = entry.get("env", {})
        self.needs = Needs(entry.get("needs", {}))
        self.backs_up: str = entry.get("backs_up", "")
        # Why a usual check must not be started here.
        self.withheld: str = entry.get("withheld", "")
        self.report: str = entry.get("report", "")
        self.must_pass: bool = entry.get("must_pass", False)
        self.reads_prose: bool = entry.get("prose", False)
        builds = re.search(r"\bbuild\b", self.shown) is not None
        self.alone: bool = entry.get("alone", self.rewrites_files or builds)
        self.timeout: float = entry["timeout"]
        self.cost: float = entry.get("cost", _guessed_cost(name, self.shown))
        self.twins: list[Check] = []
        # Results are stored under this key, so an edited check or another worktree starts afresh.
        self.key = state.key(self.folder, repr(sorted(entry.items())))

    @property
    def place(self) -> str:
        """Its folder, from the project's top."""
        return os.path.relpath(self.folder, self.project).replace(os.sep, "/")

    @property
    def folders_above(self) -> list[str]:
        """Its folder and each one above it, up to the worktree's top."""
        return [folder for folder in worktree.parents(self.folder) if len(folder) >= len(self.top)]

    @property
    def whole_command(self) -> Command:
        """The command for the whole project."""
        if self.whole or isinstance(self.run, str):
            return self.whole or str(self.run).replace(FILES, ".")
        return [word.replace(FILES, ".") for word in self.run]

    @property
    def title(self) -> str:
        return f"{self.name} (`{self.shown}`{'' if self.place == '.' else f' in {self.place}'})"

    @property
    def fixes_own_findings(self) -> bool:
        """Whether `fix` is `run` with other flags, and so has nothing to do after a pass."""
        run, fix = (re.sub(r" -[\w-]+(?= |$)", "", line) for line in (self.shown, shown(self.fix)))
        return FILES in run and run == fix

    def is_below(self, name: str) -> bool:
        """Whether its folder, or one above it, has a file of this name."""
        return any(os.path.exists(os.path.join(folder, name)) for folder in self.folders_above)

    def covers(self, path: str) -> bool:
        """Whether a change to a path from the project's top concerns it, or one of its twins."""
        return self._selects(path) or self.is_set_by(path)

    def is_set_by(self, path: str) -> bool:
        return any(self._picks(check.settings, path) for check in (self, *self.twins))

    def selected(self, paths: list[str]) -> list[str]:
        """Return those of `paths` that `{files}` may stand for, whether or not they exist."""
        return [path for path in paths if self._selects(path) and not self.is_set_by(path)]

    def files(self, paths: list[str], tree: Callable[[str], str] = str) -> list[str]:
        """Return what `{files}` stands for, from its folder. `tree` finds a file in a copy."""
        files = (os.path.join(self.project, path) for path in self.selected(paths))
        existing = (file for file in files if os.path.isfile(tree(file)))
        return sorted(self.from_folder(file) for file in existing if not os.path.islink(tree(file)))

    def from_folder(self, path: str) -> str:
        return os.path.relpath(os.path.join(self.project, path), self.folder).replace(os.sep, "/")

    def scope(self, paths: list[str]) -> list[str] | None:
        """The files to check after a change to `paths`. None stands for the whole project."""
        is_whole = FILES not in self.shown or any(map(self.is_set_by, paths))
        return None if is_whole else self.files(paths)

    def dormancy(self) -> str:
        """Return why the check is dormant, such as "until the project has ruff", or ""."""
        needs = self.needs
        texts = needs.contains.items()
        if needs.without and self.find(needs.without):
            return f"while {needs.without} is installed"
        if needs.files and not within(self.folder, *needs.files):
            lacking = needs.files
        elif texts and not any(self._has_text(name, text) for name, text in texts):
            lacking = [f"{text} in {name}" if text else name for name, text in texts]
        elif needs.tool and not self.find(needs.tool):
            lacking = [needs.tool]
        else:
            return ""
        return f"until the project has {' or '.join(lacking)}"

    def find(self, program: str) -> str:
        return _tools.find(program, self.folder, self.project)

    def _has_text(self, pattern: str, wanted: str) -> bool:
        """Whether a file in the check's folder matches the glob `pattern` and holds `wanted`."""
        texts = map(text_of, within(self.folder, pattern))
        return any(text is not None and wanted in text for text in texts)

    def _selects(self, path: str) -> bool:
        if any(twin._selects(path) for twin in self.twins):
            return True
        only_exclusions = all(pattern.startswith("!") for pattern in self.paths)
        return self._picks(["*", *self.paths] if only_exclusions else self.paths, path)

    def _picks(self, wanted: list[str], path: str) -> bool:
        """Match `path`. Prose matches only a pattern that names it, such as `*.md`."""
        if self.reads_prose or not is_prose(path):
            return patterns.matches(wanted, path)
        # A pattern that also matches a made-up name in the same folder is for the whole folder.
        neighbour = path[: path.rfind("/") + 1] + "\0"
        naming = [text for text in wanted if not patterns.matches([text], neighbour)]
        return patterns.matches(naming, path)


def is_prose(path: str) -> bool:
    return bool(re.search(_PROSE, path)) and not re.search(_DATA, path)


def is_test(path: str) -> bool:
    return bool(re.search(_TEST_FILE, path))


def shown(command: Command) -> str:
    if isinstance(command, str):
        return command
    return " ".join(word if word == FILES else shlex.quote(word) for word in command)


def from_entries(entries: Options, project: str) -> list[Check]:
    """The checks that have a command."""
    checks = (Check(name, entry, project) for name, entry in entries.items())
    return [check for check in checks if check.shown.strip()]


def awake(checks: list[Check]) -> list[Check]:
    """The checks that are not dormant. One that repeats a command becomes a twin of the first."""
    found: dict[tuple[str, str, str], Check] = {}
    for check in checks:
        if not check.dormancy():
            first = found.setdefault((check.shown, check.folder, repr(check.env)), check)
            if first is not check and check not in first.twins:
                first.twins.append(check)
    return list(found.values())


def _guessed_cost(name: str, command: str) -> int:
    for text in (name, command):
        if re.search(r"test|spec|e2e", text):
            return TESTS
        if re.search(r"type|mypy|pyright|\btsc\b|build|compile", text):
            return _TYPES
        if re.search(r"lint|format|fmt|style|ruff|flake8|biome|rubocop|\bvet\b", text):
            return LINT
    return _TYPES


def within(folder: str, *patterns: str) -> list[str]:
    """Return the paths in `folder` that match any of the globs."""
    found = []
    for pattern in patterns if folder else ():
        found += sorted(glob.glob(os.path.join(glob.escape(folder), pattern), recursive=True))
    return found


def text_of(file: str) -> str | None:
    try:
        return read(file).replace("\r\n", "\n")
    except OSError:
        return None
