"""Reads a plugin from the marketplace that `init --marketplace` names. Nothing in it is run."""

import os
import re
from pathlib import Path
from typing import Any

from hookgen import BUNDLE, documents, git
from hookgen.bundle import address, shapes
from hookgen.bundle.catalogue import Catalogue, known
from hookgen.bundle.template import scratch_folder
from hookgen.errors import HookgenError
from hookgen.install.marketplace import MANIFEST
from hookgen.install.published import Published
from hookgen.models import Model, PlainName

_GITHUB = r"[A-Za-z0-9][\w-]*/[\w.-]+"
_ASSUMPTION = (
    "so hookgen assumes that the plugin has the default recipes, and that its marketplace has the "
    "same name. To check that, run this command again once it can be read."
)


class _ListedPlugin(Model):
    name: str
    # A path inside the marketplace, or an object that points elsewhere.
    source: Any = None


class _Listing(Model):
    name: PlainName
    plugins: list[_ListedPlugin]


def look_up(typed: str, plugin: str, project: Path) -> tuple[Published, str]:
    """Return the plugin, and a note if it could not be read."""
    source = _source(typed, project)
    if "path" in source:
        shown, root = typed, project / source["path"]
    else:
        shown, root = source.get("repo") or source["url"], scratch_folder()
        url = address.for_git(typed if "url" in source else f"gh:{shown}.git")
        try:
            git.clone(url, root, newest_only=True)
        except git.GitFailed:
            # `hookgen plugin` names a new marketplace after its plugin.
            note = f"{shown} cannot be reached, {_ASSUMPTION}"
            return _read(BUNDLE, plugin, plugin, source), note
    if not (root / MANIFEST).is_file():
        raise HookgenError(
            f"{shown} is not a marketplace: it has no {MANIFEST}. To write one, run: hookgen plugin"
        )
    listing = _Listing.read(documents.read_json(root / MANIFEST), f"{shown}/{MANIFEST}")
    places = {entry.name: entry.source for entry in listing.plugins}
    place = places[known(plugin, places, "plugin (--plugin)")]
    if not isinstance(place, str):
        note = f"{plugin} is kept outside the marketplace, {_ASSUMPTION}"
        return _read(BUNDLE, listing.name, plugin, source), note
    return _read(root / place, listing.name, plugin, source), ""


def _source(typed: str, project: Path) -> dict[str, str]:
    """Return the marketplace's source as Claude Code's settings spell it."""
    if typed.startswith(("file:", "git+file:")):
        return {"source": "git", "url": typed.removeprefix("git+")}
    path = address.local_path(typed)
    if path is None:
        return {"source": "git", "url": address.public(typed)}
    if path.is_dir():
        # The client resolves a relative path against the repository's main checkout.
        if path.is_relative_to(project) or not Path(typed).expanduser().is_absolute():
            relative = Path(os.path.relpath(path, project)).as_posix()
            prefix = "" if relative.startswith("../") else "./"
            return {"source": "directory", "path": prefix + relative}
        return {"source": "directory", "path": str(path)}
    if re.fullmatch(_GITHUB, typed):
        return {"source": "github", "repo": typed.removesuffix(".git")}
    raise HookgenError(f"{typed} is not a folder, a git URL or OWNER/REPOSITORY.")


def _read(folder: Path, name: str, plugin: str, source: dict[str, str]) -> Published:
    defaults, catalogue = documents.read_json(folder / "defaults.json"), Catalogue.bundled()
    if not shapes.fits("defaults.json", defaults):
        raise HookgenError(f"The plugin {plugin} was not made by hookgen: it has no defaults.json.")
    answers = {}
    for answer, option in catalogue.options_by_answer.items():
        for layer in (defaults, defaults.get("shipped", {})):
            value = option.value_in(layer)
            if isinstance(value, str | bool):
                answers[answer] = value
    usual = catalogue.default_answers
    answers = {answer: value for answer, value in answers.items() if value != usual[answer]}
    own = [path.parent.name for path in folder.glob("own/*/recipe.yml")]
    recipes = sorted({*defaults["recipes"], *own})
    values = {"name": name, "plugin": plugin, "source": source}
    return Published.read({**values, "recipes": recipes, "answers": answers}, "--marketplace")
