"""Per-user git repositories for a template that is in no other, so that copier can update."""

import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hookgen import BUNDLE, git, paths
from hookgen.bundle.catalogue import Catalogue, is_older
from hookgen.bundle.source.template import Files, describe, is_committed, read_files, write_files
from hookgen.errors import HookgenError

# A fixed author and date give teammates who start from one wheel the same commit.
_COMMITTER = {
    f"GIT_{who}_{field}": value
    for who in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "hookgen"), ("EMAIL", "-"), ("DATE", "2026-01-01T00:00:00Z"))
} | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def location(origin: Path | None = None) -> Path:
    """The copy of hookgen's own template, or of the uncommitted one in the folder `origin`."""
    suffix = f"-{hashlib.sha256(bytes(origin)).hexdigest()[:8]}" if origin else ""
    return paths.data_folder() / f"template{suffix}"


def origin_of(store: Path) -> Path | None:
    origin = git.ask(store, "config", "--local", "hookgen.origin") if store.is_dir() else None
    return Path(origin) if origin else None


def publish(files: Files, origin: Path | None = None) -> str:
    """Commit the files unless they are the newest commit already, and return its name."""
    store = location(origin)
    aside = store.with_name(f"{store.name}.old")
    if aside.exists() and not store.exists():
        aside.rename(store)
    if (store / ".git").exists() and is_committed(files, store):
        return describe(store)
    # Built beside the store and swapped in, so that a kill leaves no lock and no half-made commit.
    store.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store.parent, ignore_cleanup_errors=True) as scratch:
        draft = write_files(files, Path(scratch, "draft"))
        if (store / ".git").exists():
            shutil.copytree(store / ".git", draft / ".git")
        steps = [["init", "--initial-branch=main"], ["add", "--all", "--force"]]
        steps += [["config", "hookgen.origin", str(origin)]] if origin else []
        for step in (*steps, ["commit", "--allow-empty", "--message", "Store the template"]):
            git.run(draft, "-c", "gc.auto=0", *step, env=_COMMITTER)
        commit = describe(draft)
        _swap(draft, store, aside, files)
    return commit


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


def _swap(draft: Path, store: Path, aside: Path, files: Files) -> None:
    _discard(aside)
    try:
        if store.exists():
            if is_committed(files, store):
                return
            store.rename(aside)
        draft.rename(store)
    except OSError:
        # Another hookgen may have stored the same files at the same moment.
        if not is_committed(files, store):
            raise
    _discard(aside)


def _discard(folder: Path) -> None:
    with (
        tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch,
        suppress(FileNotFoundError),
    ):
        folder.rename(Path(scratch, "old"))
