"""One version of the template, as plain files that copier can render."""

import atexit
import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hookgen import git
from hookgen.bundle.catalogue import Catalogue

Files = dict[str, bytes]
_PARTS = ("copier.yml", "recipes", "templates")


@dataclass(frozen=True)
class Template:
    """`url` and `commit` say where plain copier finds the same files."""

    folder: Path
    url: str
    commit: str
    note: str = ""

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.load(self.folder)

    @property
    def is_personal(self) -> bool:
        """Whether only this machine can reach it."""
        return self.url.startswith(("~", "git+file:")) or Path(self.url).is_absolute()


def scratch_folder() -> Path:
    """A folder that lasts until the command ends."""
    folder = tempfile.mkdtemp(prefix="hookgen-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def read_files(root: Path) -> Files:
    found = [root / "copier.yml", *(path for part in _PARTS for path in (root / part).rglob("*"))]
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in found
        if path.is_file() and "__pycache__" not in path.parts and path.name != ".DS_Store"
    }


def write_files(files: Files, root: Path) -> Path:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def is_committed(files: Files, repository: Path, commit: str = "HEAD") -> bool:
    """Whether a commit holds exactly these template files."""
    listing = git.ask(repository, "ls-tree", "-rz", commit, "--", *_PARTS) or ""
    rows = (row.split("\t", 1) for row in listing.split("\0") if row)
    return {name: about.split()[2] for about, name in rows} == {
        name: hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        for name, content in files.items()
    }


def describe(repository: Path, commit: str = "HEAD") -> str:
    """A commit's name, as copier records it."""
    return git.run(repository, "describe", "--tags", "--always", commit)
