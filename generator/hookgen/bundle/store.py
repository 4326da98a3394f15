"""Per-user git repositories for a template that is in no other, so that copier can update."""

import hashlib
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hookgen import BUNDLE, git, paths
from hookgen.bundle.catalogue import Catalogue, is_older
from hookgen.bundle.template import Files, is_committed, read_files, write_files
from hookgen.errors import HookgenError


def location(origin: Path | None = None) -> Path:
    """Return the repository for hookgen's own template, or for the uncommitted one in `origin`."""
    suffix = f"-{hashlib.sha256(bytes(origin)).hexdigest()[:8]}" if origin else ""
    return paths.data_folder() / f"template{suffix}"


def origin_of(store: Path) -> Path | None:
    origin = git.setting(store, "hookgen.origin", local=True)
    return Path(origin) if origin else None


def publish(files: Files, origin: Path | None = None) -> str:
    """Commit the files unless they are the newest commit already, and return that commit."""
    store = location(origin)
    aside = store.with_name(f"{store.name}.old")
    store.parent.mkdir(parents=True, exist_ok=True)
    with paths.locked("template"):
        if aside.exists() and not store.exists():
            aside.rename(store)
        if (store / ".git").exists() and is_committed(files, store):
            return git.describe(store)
        # Built beside the store and swapped in, so that a kill leaves no half-made commit.
        with tempfile.TemporaryDirectory(dir=store.parent, ignore_cleanup_errors=True) as scratch:
            draft = write_files(files, Path(scratch, "draft"))
            if (store / ".git").exists():
                shutil.copytree(store / ".git", draft / ".git")
            settings = {"hookgen.origin": str(origin)} if origin else {}
            git.commit_everything(draft, "Store the template", settings)
            _move(aside, Path(scratch, "older"))
            _move(store, aside)
            draft.rename(store)
            _move(aside, Path(scratch, "old"))
        return git.describe(store)


def refresh() -> None:
    """Let plain `copier update` see a newly installed hookgen. An older one changes nothing."""
    if not location().exists():
        return
    with suppress(HookgenError, OSError):
        files = read_files(BUNDLE)
        if not is_committed(files, location()):
            stored = Catalogue.load(location()).version
            if not is_older(Catalogue.bundled().version, stored):
                publish(files)


def _move(folder: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        folder.rename(target)
