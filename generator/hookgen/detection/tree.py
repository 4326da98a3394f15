"""A project's own files, listed once and indexed by folder."""

import configparser
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import filter as matching
from glob import escape
from json import JSONDecodeError
from pathlib import Path

import yaml
from pathspec import GitIgnoreSpec

from hookgen import documents, git
from recipes._languages import Tables
from recipes._languages.signs import ProjectFiles

# What a parser raises, or the code that reads a value of the wrong kind from its result.
MALFORMED = (
    ValueError, TypeError, AttributeError, LookupError, SyntaxError, RecursionError,
    yaml.YAMLError, configparser.Error,
)  # fmt: skip
_NOT_OURS = re.compile(r"^(\S+)\s.*\blinguist-(?:vendored|generated)(?:=true)?(?:\s|$)", re.M)


class Tree(ProjectFiles):
    """Leaves out files that git ignores, and vendored or generated ones. Paths are relative."""

    def __init__(self, root: Path, known: Tables) -> None:
        super().__init__()
        self.root = root
        self.known = known
        self.groups = known.layout.groups
        # Sentences for the user, about what is not proposed and why.
        self.notes: list[str] = []
        # The names of the packages that each folder depends on. `dependencies` fills this in.
        self.dependencies: dict[str, set[str]] = {}
        # The names of the files in each folder.
        self.names: dict[str, list[str]] = defaultdict(list)
        listed = git.listed_files(root) or _walked(root, known.layout.foreign)
        for path in dict.fromkeys(listed):
            folder, _, name = path.rpartition("/")
            self.names[folder].append(name)
        self.names = {folder: self.names[folder] for folder in sorted(self._project_folders())}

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
        places = [posixpath.join(folder, below).rstrip("/")]
        if "*" in below:
            places = matching(self.names, posixpath.join(escape(folder), below))
        listed = [
            posixpath.join(place, match)
            for place in places
            for match in matching(self.names.get(place, ()), name)
        ]
        # git also lists submodules, and files that were deleted since the last commit.
        return [file for file in listed if (self.root / file).is_file()]

    def has_folder(self, folder: str) -> bool:
        return any(f"{other}/".startswith(f"{folder}/") for other in self.names)

    def _read(self, file: str) -> str:
        return documents.skim(self.root / file)

    def _project_folders(self) -> Iterator[str]:
        foreign = set(self.known.layout.foreign)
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
            is_marked = folder and marked.patterns and marked.match_file(f"{folder}/any")
            if not is_marked:
                yield folder


def parents(folder: str) -> list[str]:
    """Return the folder and each one above it, nearest first. The root is the empty string."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _walked(root: Path, foreign: list[str]) -> Iterator[str]:
    """Yield the files of a project that is not in git."""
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
