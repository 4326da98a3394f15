"""Reads what a marketplace's plugin holds. Nothing in it is run."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hookgen import BUNDLE, documents, git, schemas
from hookgen.agents import marketplace
from hookgen.bundle import shapes
from hookgen.bundle.catalogue import known
from hookgen.bundle.source import address
from hookgen.bundle.source.template import scratch_folder
from hookgen.errors import HookgenError

_GITHUB = r"[A-Za-z0-9][\w-]*/[\w.-]+"


@dataclass(frozen=True)
class Published:
    """`name` is the marketplace's, and `defaults` the plugin's defaults.json."""

    name: str
    source: dict[str, str]
    defaults: dict[str, Any]
    own: list[str]
    note: str = ""


def look_up(typed: str, plugin: str, project: Path) -> Published:
    source = _source(typed, project)
    if source["source"] == "directory":
        return _read(project / source["path"], plugin, source)
    clone = scratch_folder()
    url = address.for_git(typed if "url" in source else f"gh:{source['repo']}.git")
    try:
        git.clone(url, clone, newest_only=True)
    except git.GitFailed:
        return _assumed(plugin, source, f"{as_argument(source)} cannot be reached")
    return _read(clone, plugin, source)


def as_argument(source: dict[str, str]) -> str:
    """As `claude plugin marketplace add` takes it, in the project's top folder."""
    return source.get("repo") or source.get("url") or source.get("path", "")


def _source(typed: str, project: Path) -> dict[str, str]:
    if typed.startswith(("file:", "git+file:")):
        return {"source": "git", "url": typed.removeprefix("git+")}
    path = address.local_path(typed)
    if path is None:
        return {"source": "git", "url": address.public(typed)}
    if path.is_dir():
        # The client resolves a relative path against the repository's main checkout.
        if path.is_relative_to(project) or not Path(typed).expanduser().is_absolute():
            relative = Path(os.path.relpath(path, project)).as_posix()
            return {"source": "directory", "path": re.sub(r"^(?!\.\./)", "./", relative)}
        return {"source": "directory", "path": str(path)}
    if re.fullmatch(_GITHUB, typed):
        return {"source": "github", "repo": typed.removesuffix(".git")}
    raise HookgenError(f"{typed} is not a folder, a git URL or OWNER/REPOSITORY.")


def _read(root: Path, plugin: str, source: dict[str, str]) -> Published:
    file = marketplace.manifest_file(root)
    if not file.is_file():
        raise HookgenError(
            f"{as_argument(source)} is not a marketplace: it has no "
            ".claude-plugin/marketplace.json. To write one, run: hookgen plugin"
        )
    manifest = documents.read_json(file)
    schemas.require(shapes.MARKETPLACE, manifest, Path(as_argument(source), file.name))
    places = {entry["name"]: entry.get("source") for entry in manifest["plugins"]}
    place = places[known(plugin, places, "plugin (--plugin)")]
    if not isinstance(place, str):
        assumed = _assumed(plugin, source, f"{plugin} is kept outside the marketplace")
        return replace(assumed, name=manifest["name"])
    defaults = documents.read_json(root / place / "defaults.json")
    if not shapes.fits("defaults.json", defaults):
        raise HookgenError(f"The plugin {plugin} was not made by hookgen: it has no defaults.json.")
    own = sorted(path.parent.name for path in (root / place).glob("own/*/recipe.yml"))
    return Published(manifest["name"], source, defaults, own)


def _assumed(plugin: str, source: dict[str, str], reason: str) -> Published:
    """`hookgen plugin` names a new marketplace after its plugin."""
    note = (
        f"{reason}, so the plugin is taken to have hookgen's default recipes, and its marketplace "
        "to have the same name. To check that, run this command again once it can be read."
    )
    return Published(plugin, source, documents.read_json(BUNDLE / "defaults.json"), [], note)
