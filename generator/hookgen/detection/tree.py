"""A project's own files, listed once and indexed, and the search for signs in them."""

import configparser
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import filter as matching
from glob import escape
from json import JSONDecodeError
from pathlib import Path

import yaml
from pathspec import GitIgnoreSpec

from hookgen import documents, git
from hookgen.detection.knowledge import Knowledge, Signs

# What a parser raises, or the code that reads a value of the wrong kind from its result.
MALFORMED = (
    ValueError, TypeError, AttributeError, LookupError, SyntaxError, RecursionError,
    yaml.YAMLError, configparser.Error,
)  # fmt: skip
_NOT_OURS = re.compile(r"^(\S+)\s.*\blinguist-(?:vendored|generated)(?:=true)?(?:\s|$)", re.M)


@dataclass(frozen=True)
class Sign:
    """The file that shows something, and what its pattern captured."""

    file: str
    captured: tuple[str, ...] = ()


class Tree:
    """Leaves out what git ignores, and what is vendored or generated."""

    def __init__(self, root: Path, known: Knowledge) -> None:
        self.root = root
        self.known = known
        # Sentences for the user, about what is not proposed and why.
        self.notes: list[str] = []
        self._texts: dict[str, str] = {}
        self._signs: dict[tuple[object, ...], Sign | None] = {}
        # What each folder depends on, as `dependencies` has worked it out.
        self.dependencies: dict[str, set[str]] = {}
        self.names: dict[str, list[str]] = defaultdict(list)
        listed = git.listed_files(root) or _walked(root, known.places["foreign"])
        for path in dict.fromkeys(listed):
            folder, _, name = path.rpartition("/")
            self.names[folder].append(name)
        self.names = {folder: self.names[folder] for folder in sorted(self._project_folders())}
        self.files = [
            f"{folder}/{name}" if folder else name
            for folder, names in self.names.items()
            for name in names
        ]

    def text(self, file: str) -> str:
        """Return a file's text with plain line ends, or "" if it cannot be read."""
        if file not in self._texts:
            self._texts[file] = documents.skim(self.root / file)
        return self._texts[file]

    @contextmanager
    def parsing(self, file: str) -> Iterator[None]:
        """Turn an error in reading `file` into a note, and go on after the `with`."""
        try:
            yield
        except FileNotFoundError as error:
            self.notes.append(f"{file} is not read ({error}), so no check comes from it.")
        except MALFORMED as error:
            kind = "JSON" if isinstance(error, JSONDecodeError) else "valid"
            cause = " ".join(str(error).split())
            self.notes.append(f"{file} is not {kind} ({cause}), so no check comes from it.")

    def glob(self, folder: str, pattern: str) -> list[str]:
        """Return the files that match a pattern, which starts from `folder`."""
        below, _, name = pattern.rpartition("/")
        if not below and not {"*", "["} & set(name):
            return [posixpath.join(folder, name)] if name in self.names.get(folder, ()) else []
        places = [posixpath.join(folder, below).rstrip("/")]
        if "*" in below:
            places = matching(self.names, posixpath.join(escape(folder), below))
        return [
            posixpath.join(place, match)
            for place in places
            if place in self.names
            for match in matching(self.names[place], name)
        ]

    def has_folder(self, folder: str) -> bool:
        return any(f"{other}/".startswith(f"{folder}/") for other in self.names)

    def sign(self, folder: str, signs: Signs) -> Sign | None:
        """Return the first sign that a folder shows. Cached, as each package asks the root."""
        key = (folder, *signs.items())
        if key not in self._signs:
            self._signs[key] = self._search(folder, signs)
        return self._signs[key]

    def every(self, folder: str, signs: Signs) -> Iterator[str]:
        """Yield every text that the signs capture. Each has one group."""
        for file, regex in self._searches(folder, signs):
            yield from re.findall(regex, self.text(file), re.M)

    def _search(self, folder: str, signs: Signs) -> Sign | None:
        for file, regex in self._searches(folder, signs):
            if not regex and (self.root / file).is_file():
                return Sign(file)
            if regex and (found := re.search(regex, self.text(file), re.M)):
                return Sign(file, tuple(group.strip() for group in found.groups("")))
        return None

    def _searches(self, folder: str, signs: Signs) -> Iterator[tuple[str, str]]:
        """Yield each file that a sign names, alone or in a group like `@tasks`, and its regex."""
        for name, regex in signs.items():
            group = self.known.places["groups"].get(name, {"files": [name], "around": "{text}"})
            for pattern in group["files"]:
                for file in self.glob(folder, pattern):
                    yield file, group["around"].replace("{text}", regex)

    def _project_folders(self) -> Iterator[str]:
        foreign = set(self.known.places["foreign"])
        marked = GitIgnoreSpec.from_lines(_NOT_OURS.findall(self.text(".gitattributes")))
        # A plugin that hookgen wrote holds a copy of the recipes.
        plugins = tuple(
            f"{folder}/"
            for folder, names in self.names.items()
            if "installed.json" in names and f"{folder}/.claude-plugin" in self.names
        )
        for folder in self.names:
            if not foreign.isdisjoint(folder.split("/")) or f"{folder}/".startswith(plugins):
                continue
            if not (folder and marked.patterns and marked.match_file(f"{folder}/any")):
                yield folder


def parents(folder: str) -> list[str]:
    """Return the folder and each one above it, nearest first. The root is the empty string."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _walked(root: Path, foreign: list[str]) -> Iterator[str]:
    ignored = GitIgnoreSpec.from_lines(documents.skim(root / ".gitignore").splitlines())
    for folder, subfolders, names in os.walk(root):
        prefix = f"{Path(folder).relative_to(root).as_posix()}/".removeprefix("./")
        subfolders[:] = [
            name
            for name in subfolders
            if name not in foreign and not ignored.match_file(f"{prefix}{name}/")
        ]
        yield from (
            prefix + name for name in sorted(names) if not ignored.match_file(prefix + name)
        )
