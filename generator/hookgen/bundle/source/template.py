"""One version of the template, as plain files that copier can render."""

import atexit
import hashlib
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hookgen import BUNDLE, git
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


# A thin installation renders and records no template, but reads this one's manifests and languages.
FOR_THIN = Template(BUNDLE, url="", commit="")


def scratch_folder() -> Path:
    """A folder that lasts until the command ends."""
    # Unlike rmtree, this also deletes git's read-only files on Windows.
    folder = tempfile.TemporaryDirectory(prefix="hookgen-", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return Path(folder.name)


def read_files(root: Path) -> Files:
    found = [root / "copier.yml", *(path for part in _PARTS for path in (root / part).rglob("*"))]
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in found
        if path.is_file() and "__pycache__" not in path.parts and path.name != ".DS_Store"
        # A link could bring any of the user's files into what is rendered.
        if root == BUNDLE or path.resolve().is_relative_to(root.resolve())
    }


def write_files(files: Files, root: Path) -> Path:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def is_committed(files: Files, repository: Path, commit: str = "HEAD") -> bool:
    """Whether a commit holds exactly these template files."""
    ids = git.blob_ids(repository, commit, *_PARTS)
    return ids.keys() == files.keys() and all(
        _blob_id(content, ids[name]) == ids[name] for name, content in files.items()
    )


def _blob_id(content: bytes, like: str) -> str:
    """Return git's id for `content`, by the algorithm that made the id `like`."""
    algorithm = "sha1" if len(like) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest()
