"""Fetches a template, and knows which ones are trusted. docs/updating.md gives the rules."""

import json
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from packaging.version import InvalidVersion, Version

from hookgen import BUNDLE, documents, git, paths
from hookgen.bundle import address, store
from hookgen.bundle.template import Template, is_committed, read_files, scratch_folder, write_files
from hookgen.errors import HookgenError


class Unreachable(HookgenError):
    pass


class Untrusted(HookgenError):
    def __init__(self, url: str, answers_file: Path) -> None:
        self.problem = (
            f"{paths.shown(answers_file)} names the template {address.public(url)}, "
            "which you have not used on this machine."
        )
        advice = "If you trust it, add --trust-template, or run: hookgen init --trust-template"
        super().__init__(f"{self.problem} Nothing was written. {advice}")


def own() -> Template:
    """Return the template inside this hookgen, for a render that records no address."""
    return _copy_of(BUNDLE, "", "")


def bundled(*, dry_run: bool = False) -> Template:
    """Return the template inside this hookgen, under the best address that has the same files."""
    if origin := _installed_from():
        return _copy_of(BUNDLE, *origin)
    return _stored(None, dry_run)


def requested(url: str, *, dry_run: bool = False) -> Template:
    """Return the template that `--template` names, at the version that plain copier would take."""
    path = address.local_path(url)
    if path == BUNDLE.resolve() and not (BUNDLE / ".git").exists():
        return bundled(dry_run=dry_run)
    if path and (path / "copier.yml").is_file():
        is_clean = (path / ".git").exists() and is_committed(read_files(path), path)
        if not is_clean:
            return _stored(path, dry_run)
    clone = _clone(url)
    return _checked_out(clone, address.for_answers(url), _latest_tag(clone) or "HEAD")


def recorded(url: str, commit: str) -> Template | None:
    """Return the template at exactly this commit, or None if it cannot be fetched."""
    with suppress(HookgenError):
        if url and commit:
            return replace(_checked_out(_clone(url), url, commit), commit=commit)
    return None


def newest(url: str, commit: str, *, dry_run: bool = False) -> Template:
    """Return the newest version at `url` that contains `commit`, or else this hookgen's own."""
    path = address.local_path(url)
    try:
        # The per-user copy of hookgen's own template, which may be a teammate's.
        if path and path.parts[-2:] == store.location().parts[-2:]:
            if not git.has_commit(path, commit):
                raise Unreachable
            return bundled(dry_run=dry_run)
        # The per-user copy of an uncommitted template, or a folder that was never a repository.
        if path and (origin := store.origin_of(path) or (None if commit else path)):
            return requested(str(origin), dry_run=dry_run)
        clone = _clone(url)
    except Unreachable:
        note = f"The recorded template ({url}) cannot be reached, so this hookgen's own is used."
        return replace(bundled(dry_run=dry_run), note=note)
    tag = _latest_tag(clone)
    # A tag from before the recorded commit would be a downgrade.
    ahead = tag and git.is_ancestor(clone, commit, tag)
    return _checked_out(clone, url, tag if ahead else "HEAD")


def is_trusted(url: str, root: Path) -> bool:
    """Trust a template that the user has named, hookgen's own, and a folder outside the clone."""
    path = address.local_path(url)
    if not url or (path and path.is_relative_to(paths.data_folder().resolve())):
        return True
    if path and not path.is_relative_to((git.top(root) or root).resolve()):
        return True
    return is_chosen(url) or _key(url) == _key(bundled(dry_run=True).url)


def is_chosen(url: str) -> bool:
    """Return whether the user has named this template on this machine."""
    return _key(url) in documents.read_text(_chosen_file()).splitlines()


def remember(url: str) -> None:
    if not is_chosen(url):
        _chosen_file().parent.mkdir(parents=True, exist_ok=True)
        with _chosen_file().open("a", encoding="utf-8") as file:
            file.write(f"{_key(url)}\n")


def _key(url: str) -> str:
    return " ".join(address.public(url).removesuffix("/").removesuffix(".git").splitlines())


def _chosen_file() -> Path:
    return paths.data_folder() / "trusted-templates"


def _copy_of(root: Path, url: str, commit: str) -> Template:
    """Copy the template without its .git, which would make copier clone it again."""
    return Template(write_files(read_files(root), scratch_folder()), url, commit)


def _stored(origin: Path | None, dry_run: bool) -> Template:
    root = origin or BUNDLE
    commit = "HEAD" if dry_run else store.publish(read_files(root), origin)
    return _copy_of(root, address.for_answers(str(store.location(origin))), commit)


def _installed_from() -> tuple[str, str] | None:
    """Return the address and commit of the repository that pip, pipx or uv installed from."""
    about = json.loads(metadata.distribution("hookgen").read_text("direct_url.json") or "{}")
    if "vcs_info" not in about and "dir_info" not in about:
        return None
    url, commit = about["url"], about.get("vcs_info", {}).get("commit_id", "HEAD")
    path = address.local_path(url)
    if path is None:
        return (address.for_answers(url), commit) if _is_public(url) else None
    is_repository = (path / ".git").exists() or (path / "HEAD").is_file()
    if not is_repository or not is_committed(read_files(BUNDLE), path, commit):
        return None
    # From a remote that has the commit, teammates can update with copier alone.
    url = next(filter(_is_public, git.remotes_with(path, commit)), str(path))
    return address.for_answers(url), git.describe(path, commit)


def _is_public(url: str) -> bool:
    return not address.local_path(url) and git.is_reachable(address.public(url))


def _clone(url: str) -> Path:
    clone = scratch_folder()
    try:
        git.clone(address.for_git(url), clone)
    except git.GitFailed as error:
        cause = str(error).replace(address.for_git(url), address.public(url))
        raise Unreachable(f"Cannot get the template at {address.public(url)}. {cause}") from None
    return clone


def _checked_out(clone: Path, url: str, ref: str) -> Template:
    git.check_out(clone, ref)
    return _copy_of(clone, url, git.describe(clone))


def _latest_tag(clone: Path) -> str:
    releases = {}
    for tag in git.tags(clone):
        with suppress(InvalidVersion):
            if not Version(tag).is_prerelease:
                releases[Version(tag)] = tag
    return releases[max(releases)] if releases else ""
