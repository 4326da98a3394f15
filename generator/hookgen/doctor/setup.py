"""Everything that decides which hooks an agent runs when it starts in one folder."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from hookgen import documents, paths
from hookgen.agents import codex, gemini
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.doctor import hooks
from hookgen.doctor.findings import dig, lenient
from hookgen.doctor.hooks import EnabledPlugin, Hook, HookFile, HookScope
from hookgen.doctor.lines import HookLine
from recipes._runtime import worktree
from recipes._runtime.agent_settings import MANAGED_FOLDER

_MANIFEST = ".claude-plugin/plugin.json"


class Setup:
    def __init__(self, cwd: Path) -> None:
        self.cwd = cwd
        self.project = next(projects_around(cwd), Path(worktree.top(str(cwd)) or cwd))
        # Claude Code's settings, from the weakest to the strongest.
        self.settings = [HookFile(*file).load() for file in _settings_files(self.project).items()]
        self.missing_plugins: list[str] = []
        of_plugins = [file for plugin in self._plugins() for file in _plugin_files(plugin)]
        self.sources = [*self.settings, *of_plugins, *_other_agents_files(self.project)]
        self.hooks = [hook for source in self.sources for hook in source.hooks]
        self.claude_hooks = [hook for hook in self.hooks if hook.agent is CLAUDE]
        # The environment that all hooks share.
        self.variables = os.environ | {name: str(text) for name, text in self.merged("env").items()}

    @cached_property
    def lines(self) -> dict[Hook, HookLine]:
        """The command hooks, except hookgen's own, which have other checks."""
        commands = [hook for hook in self.hooks if hook.type == "command" and not hook.is_ours]
        return {hook: HookLine(hook, self.project, self.variables) for hook in commands}

    def values(self, key: str, kind: type) -> list[tuple[HookFile, Any]]:
        """Return each value of this type that the settings in force give `key`, weakest first."""
        given = [(file, file.value.get(key)) for file in self.settings if not file.dropped]
        return [(file, value) for file, value in given if isinstance(value, kind)]

    def merged(self, key: str) -> dict[str, Any]:
        return {name: item for _, value in self.values(key, dict) for name, item in value.items()}

    def allowlist(self, key: str) -> list[str] | None:
        lists = self.values(key, list)
        return [str(item) for _, value in lists for item in value] if lists else None

    def enabling(self, plugin: str) -> list[HookFile]:
        return [file for file, listed in self.values("enabledPlugins", dict) if listed.get(plugin)]

    def switched_on(self, key: str) -> HookFile | None:
        """Return the strongest file that sets `key`, if it sets it to true."""
        given = self.values(key, bool)
        if not given:
            return None
        file, is_on = given[-1]
        return file if is_on else None

    def off_because(self, hook: Hook) -> str | None:
        """Return the id of the finding that keeps a hook from loading, if there is one."""
        if hook.source.dropped:
            return "file-dropped"
        if hook.agent is not CLAUDE:
            return None
        owners = self.enabling(hook.source.plugin.id) if hook.source.plugin else [hook.source]
        is_managed = any(file.scope == "managed" for file in owners)
        disabler = self.switched_on("disableAllHooks")
        if disabler and (disabler.scope == "managed" or not is_managed):
            return "hooks-disabled"
        limiter = self.switched_on("allowManagedHooksOnly")
        if limiter and limiter.scope == "managed" and not is_managed:
            return "managed-hooks-only"
        return None

    def _plugins(self) -> Iterator[EnabledPlugin]:
        enabled = self.merged("enabledPlugins")
        for id, is_on in enabled.items():
            if not is_on or id.endswith("@skills-dir"):
                continue
            if root := next(filter(Path.is_dir, _plugin_folders(id, self.project)), None):
                yield EnabledPlugin(id, root)
            else:
                self.missing_plugins.append(id)
        # A plugin under skills/ loads with no install step.
        for folder in dict.fromkeys([paths.client_folder(), self.project / ".claude"]):
            for manifest in sorted(folder.glob(f"skills/*/{_MANIFEST}")):
                root = manifest.parents[1]
                id = f"{lenient(manifest).value.get('name', root.name)}@skills-dir"
                if enabled.get(id, True):
                    yield EnabledPlugin(id, root)


def projects_around(cwd: Path) -> Iterator[Path]:
    """Yield the folders from `cwd` up to the repository's top that have a project's settings."""
    top = worktree.top(str(cwd))
    users_folders = (paths.client_folder().resolve(), (Path.home() / ".claude").resolve())
    for folder in (cwd, *cwd.parents):
        claude = folder / ".claude"
        is_users = claude.resolve() in users_folders
        if not is_users and any((claude / name).exists() for name in ("settings.json", "hookgen")):
            yield folder
        if str(folder) == top:
            return


def _settings_files(project: Path) -> dict[Path, HookScope]:
    user = paths.client_folder()
    files: dict[Path, HookScope] = {user / "settings.json": "user"}
    if (project / ".claude").resolve() != user.resolve():
        files[project / ".claude" / "settings.json"] = "project"
    # The repository's settings.local.json serves its subfolders and worktrees too.
    tree = worktree.top(str(project))
    for folder in (project, Path(worktree.main_tree(tree)) if tree else project):
        files[folder / ".claude" / "settings.local.json"] = "local"
    system = Path(MANAGED_FOLDER)
    drop_ins = sorted(system.glob("managed-settings.d/[!.]*.json"))
    managed = [system / "managed-settings.json", *drop_ins, user / "remote-settings.json"]
    return files | dict.fromkeys(managed, "managed")


def _plugin_folders(id: str, project: Path) -> Iterator[Path]:
    """Yield where Claude Code looks for the plugin `name@marketplace`, in its order."""
    store = os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or paths.client_folder() / "plugins"
    name, _, marketplace = id.rpartition("@")
    known = dig(lenient(Path(store, "known_marketplaces.json")).value, marketplace)
    # A marketplace that is a folder is used in place, not from the cache.
    if dig(known, "source", "source", kind=str) == "directory":
        folder = Path(dig(known, "installLocation", kind=str))
        listing = lenient(folder / ".claude-plugin" / "marketplace.json").value
        for entry in dig(listing, "plugins", kind=list):
            if dig(entry).get("name") == name and isinstance(entry.get("source"), str):
                yield folder / entry["source"]
    installed = dig(lenient(Path(store, "installed_plugins.json")).value, "plugins").get(id)
    # The file's first version has one record for each plugin, and the second a list of them.
    records = installed if isinstance(installed, list) else [installed]
    for wanted in (str(project), None):
        for record in records:
            if dig(record, "installPath", kind=str) and record.get("projectPath") == wanted:
                yield Path(record["installPath"])


def _plugin_files(plugin: EnabledPlugin) -> list[HookFile]:
    declared = lenient(plugin.root / _MANIFEST).value.get("hooks")
    names = [_MANIFEST, "hooks/hooks.json", declared, *dig(declared, kind=list)]
    files = dict.fromkeys(plugin.root / name for name in names if isinstance(name, str))
    return [HookFile(path, "plugin", plugin=plugin).load() for path in files]


def _other_agents_files(project: Path) -> Iterator[HookFile]:
    for agent in (codex.AGENT, gemini.AGENT):
        files: dict[Path, HookScope] = {project / agent.project_file: "project"}
        files[agent.user_file()] = "user"
        for path, scope in files.items():
            if "hooks" in documents.skim(path):
                yield HookFile(path, scope, agent).load()
            if agent is codex.AGENT:
                inline = HookFile(path.with_name("config.toml"), scope, agent)
                # Codex itself refuses to start, and says why, if this file is not TOML.
                with suppress(tomllib.TOMLDecodeError):
                    inline.value = tomllib.loads(documents.skim(inline.path))
                hooks.load_other_agents_hooks(inline)
                yield inline
