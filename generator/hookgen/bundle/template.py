"""One version of the template, as plain files, and having copier render it."""

import atexit
import json
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hookgen import BUNDLE, git
from hookgen.bundle.catalogue import AnswersByName, Catalogue
from hookgen.errors import HookgenError
from recipes._runtime.git import objects

Files = dict[str, bytes]
_PARTS = ("copier.yml", "recipes", "templates")


@dataclass(frozen=True)
class Template:
    """`url` and `commit` say where plain copier finds the same files."""

    folder: Path
    url: str = ""
    commit: str = ""
    note: str = ""
    # Kept because a plan is made again after the user has agreed to it.
    _renders: dict[tuple[str, str], Files] = field(default_factory=dict, compare=False)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.load(self.folder)

    @property
    def is_personal(self) -> bool:
        """Whether only this machine can reach it."""
        return self.url.startswith(("~", "git+file:")) or Path(self.url).is_absolute()

    def render(self, answers_file: Path, scope: str, answers: AnswersByName) -> dict[Path, bytes]:
        """Return each file's content by its path. Copier renders beside `answers_file`."""
        catalogue = self.catalogue
        if unknown := {*answers.get("recipes", ())} - catalogue.recipes.keys() - catalogue.retired:
            raise HookgenError(
                f"The template at {self.url} has no recipe {', '.join(sorted(unknown))}. "
                "To use another, run: hookgen init --template URL"
            )
        data = {
            name: value
            for name, value in answers.items()
            if not str(name).startswith("_") and name not in catalogue.computed
        }
        data["recorded_source"] = {"_src_path": self.url, "_commit": self.commit}
        data["scope"] = scope
        # Sorted as in the answers file, so that a later render from it gives the same files.
        # The inner round trip turns YAML's dates and numeric keys into text, which can be sorted.
        text = json.dumps(json.loads(json.dumps(data, default=str)), sort_keys=True)
        key = (answers_file.name, text)
        if key not in self._renders:
            self._renders[key] = run_copier(self.folder, answers_file, text)
        return {answers_file.parent / name: content for name, content in self._renders[key].items()}


def run_copier(template: Path, answers_file: Path, data: str) -> Files:
    # These take most of a second to import, which no other part of a command should pay.
    import copier
    import jinja2
    from copier.errors import CopierError

    output, name = scratch_folder(), answers_file.name
    try:
        copier.run_copy(
            str(template), output, json.loads(data), answers_file=name, defaults=True, quiet=True
        )
    except (CopierError, jinja2.TemplateError, ValueError, TypeError) as error:
        where = f"with the answers for {answers_file}"
        raise HookgenError(f"The template cannot be rendered {where}: {error}") from None
    files = filter(Path.is_file, sorted(output.rglob("*")))
    return {path.relative_to(output).as_posix(): path.read_bytes() for path in files}


def scratch_folder() -> Path:
    """Return a folder that lasts until the command ends."""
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
    """Return True if `commit` holds exactly these template files."""
    ids = git.blob_ids(repository, commit, *_PARTS)
    return ids.keys() == files.keys() and all(
        objects.blob_id(content, ids[name]) == ids[name] for name, content in files.items()
    )
