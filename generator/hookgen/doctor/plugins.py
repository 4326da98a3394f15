"""Finds the enabled plugins on disk, and the files that hold their hooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hookgen.doctor.document import lenient
from hookgen.doctor.hook import EnabledPlugin

_MANIFEST = Path(".claude-plugin", "plugin.json")


def installed(id: str, store: Path, project: Path) -> EnabledPlugin | None:
    """The plugin `name@marketplace`, where the client runs it from."""
    records = _dig(lenient(store / "installed_plugins.json"), "plugins", id)
    records = records if isinstance(records, list) else [records]
    folders = [
        Path(folder)
        for wanted in (str(project), None)
        for record in records
        if isinstance(folder := _dig(record, "installPath"), str)
        and record.get("projectPath") == wanted
    ]
    root = next(filter(Path.is_dir, [*_in_local_marketplace(id, store), *folders]), None)
    return EnabledPlugin(id, root) if root else None


def in_skills(folder: Path) -> Iterator[EnabledPlugin]:
    """A plugin under skills/ loads with no install step."""
    for manifest in sorted(folder.glob(f"skills/*/{_MANIFEST}")):
        root = manifest.parents[1]
        yield EnabledPlugin(f"{lenient(manifest).get('name', root.name)}@skills-dir", root)


def hook_files(plugin: EnabledPlugin) -> list[Path]:
    declared = lenient(plugin.root / _MANIFEST).get("hooks")
    parts = declared if isinstance(declared, list) else [declared]
    named = [plugin.root / part for part in parts if isinstance(part, str)]
    return list(dict.fromkeys([plugin.root / _MANIFEST, plugin.root / "hooks/hooks.json", *named]))


def _in_local_marketplace(id: str, store: Path) -> Iterator[Path]:
    """A marketplace that is a folder is used in place, not from the cache."""
    name, _, marketplace = id.rpartition("@")
    known = _dig(lenient(store / "known_marketplaces.json"), marketplace)
    location = _dig(known, "installLocation")
    if _dig(known, "source", "source") != "directory" or not isinstance(location, str):
        return
    entries = lenient(Path(location, ".claude-plugin", "marketplace.json")).get("plugins")
    for entry in entries if isinstance(entries, list) else []:
        if _dig(entry, "name") == name and isinstance(entry.get("source"), str):
            yield Path(location, entry["source"])


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
