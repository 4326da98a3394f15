"""Picks the template for each kind of command. docs/updating.md gives the rules."""

import json
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.version import InvalidVersion, Version

from hookgen import BUNDLE, git
from hookgen.bundle.catalogue import Answers
from hookgen.bundle.source import address, store
from hookgen.bundle.source.template import (
    Files,
    Template,
    is_committed,
    read_files,
    scratch_folder,
    write_files,
)
from hookgen.errors import HookgenError


class Unreachable(HookgenError):
    pass


@cache
def own() -> Template:
    """Return the template inside this hookgen, for a render that records no address."""
    return Template(write_files(read_files(BUNDLE), scratch_folder()), "", "")


def bundled(*, dry_run: bool = False) -> Template:
    """The template inside this hookgen, recorded under the best address that has the same files."""
    files = read_files(BUNDLE)
    if origin := _installed_from(files):
        return Template(own().folder, *origin)
    return _stored(files, None, dry_run)


def requested(url: str, *, dry_run: bool = False) -> Template:
    """The template that `--template` names, at the version that plain copier would take."""
    path = address.local_path(url)
    if path == BUNDLE.resolve() and not (BUNDLE / ".git").exists():
        return bundled(dry_run=dry_run)
    if path and (path / "copier.yml").is_file():
        files = read_files(path)
        if not (path / ".git").exists() or not is_committed(files, path):
            return _stored(files, path, dry_run)
    clone = _clone(url)
    return _checked_out(clone, url, _latest_tag(clone) or "HEAD")


def recorded(answers: Answers) -> Template | None:
    """The very version that the answers were rendered from, if it can still be had."""
    url, commit = str(answers.get("_src_path", "")), str(answers.get("_commit", ""))
    if not url or not commit:
        return None
    try:
        return replace(_checked_out(_clone(url), url, commit), url=url, commit=commit)
    except HookgenError:
        return None


def newest(answers: Answers, *, dry_run: bool = False) -> Template:
    """The newest version at the recorded source or, failing that, this hookgen's own."""
    url, commit = str(answers.get("_src_path", "")), str(answers.get("_commit", ""))
    path = address.local_path(url)
    try:
        if not url:
            raise Unreachable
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
    return replace(_checked_out(clone, url, tag if ahead else "HEAD"), url=url)


def _stored(files: Files, origin: Path | None, dry_run: bool) -> Template:
    commit = "HEAD" if dry_run else store.publish(files, origin)
    url = address.for_answers(str(store.location(origin)))
    return Template(write_files(files, scratch_folder()), url, commit)


def _installed_from(files: Files) -> tuple[str, str] | None:
    """The address and commit of the repository that pip, pipx or uv installed hookgen from."""
    about = json.loads(metadata.distribution("hookgen").read_text("direct_url.json") or "{}")
    if "vcs_info" not in about and "dir_info" not in about:
        return None
    url, commit = about["url"], about.get("vcs_info", {}).get("commit_id", "HEAD")
    path = address.local_path(url)
    if path is None:
        return (address.for_answers(url), commit) if git.is_reachable(address.public(url)) else None
    is_repository = (path / ".git").exists() or (path / "HEAD").is_file()
    if not is_repository or not is_committed(files, path, commit):
        return None
    url = _public_remote(path, commit) or str(path)
    return address.for_answers(url), git.describe(path, commit)


def _public_remote(clone: Path, commit: str) -> str:
    """A remote that has the commit, from which teammates can update with copier alone."""
    for url in git.remotes_with(clone, commit):
        if not address.local_path(url) and git.is_reachable(address.public(url)):
            return url
    return ""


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
    # Copier renders a folder with no .git as it is, without cloning it again.
    folder = write_files(read_files(clone), scratch_folder())
    return Template(folder, address.for_answers(url), git.describe(clone))


def _latest_tag(clone: Path) -> str:
    releases = {}
    for tag in git.tags(clone):
        try:
            version = Version(tag)
        except InvalidVersion:
            continue
        if not version.is_prerelease:
            releases[version] = tag
    return releases[max(releases)] if releases else ""
