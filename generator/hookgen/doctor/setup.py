"""Everything that decides which hooks the client runs when it starts in one folder."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hookgen import paths
from hookgen.doctor import other_settings, plugins, shape
from hookgen.doctor.hook import EnabledPlugin, Hook, HookFile, Scope
from hookgen.doctor.lines import HookLine
from recipes._runtime import worktree

MANAGED_FOLDER = Path(
    {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": r"C:\Program Files\ClaudeCode",
    }.get(sys.platform, "/etc/claude-code")
)


@dataclass
class Setup:
    cwd: Path
    # The nearest folder at or above `cwd` that has project settings.
    project: Path
    # Settings from the weakest to the strongest, then plugins.
    sources: list[HookFile] = field(default_factory=list)
    hooks: list[Hook] = field(default_factory=list)
    missing_plugins: list[str] = field(default_factory=list)
    # The settings of Codex and Gemini CLI, and the hooks in them that are not hookgen's.
    other_sources: list[HookFile] = field(default_factory=list)
    other_hooks: list[Hook] = field(default_factory=list)

    @cached_property
    def lines(self) -> dict[Hook, HookLine]:
        """Each command hook that is not hookgen's, whose handlers have checks of their own."""
        return {
            hook: HookLine(hook, self.project, self.variables())
            for hook in self.hooks + self.other_hooks
            if hook.type == "command" and not hook.is_ours
        }

    def holders(self, key: str) -> list[HookFile]:
        """The settings in force that have the key, weakest first."""
        loaded = (source for source in self.sources if not source.dropped and not source.plugin)
        return [source for source in loaded if key in source.document.value]

    def merged_list(self, key: str) -> list[str] | None:
        values = [source.document.value[key] for source in self.holders(key)]
        lists = [value for value in values if isinstance(value, list)]
        return [str(item) for value in lists for item in value] if lists else None

    def merged_object(self, key: str) -> dict[str, Any]:
        values = [source.document.value[key] for source in self.holders(key)]
        return {k: v for value in values if isinstance(value, dict) for k, v in value.items()}

    def enabling(self, plugin: str) -> list[HookFile]:
        """The settings in force that enable a plugin, weakest first."""
        return [
            source
            for source in self.holders("enabledPlugins")
            if isinstance(listed := source.document.value["enabledPlugins"], dict)
            and listed.get(plugin)
        ]

    def switched_on(self, key: str) -> HookFile | None:
        """The file whose `true` for the key wins."""
        holders = self.holders(key)
        return holders[-1] if holders and holders[-1].document.value[key] is True else None

    def off_because(self, hook: Hook) -> str | None:
        """The id of the finding that keeps a hook from loading, if there is one."""
        if hook.source.dropped:
            return "file-dropped"
        if hook.agent != "claude":
            return None
        disabler = self.switched_on("disableAllHooks")
        if disabler and (disabler.scope == "managed" or not self._is_managed(hook)):
            return "hooks-disabled"
        limiter = self.switched_on("allowManagedHooksOnly")
        if limiter and limiter.scope == "managed" and not self._is_managed(hook):
            return "managed-hooks-only"
        return None

    def variables(self) -> dict[str, str]:
        """The environment that all hooks share."""
        from_settings = {name: str(value) for name, value in self.merged_object("env").items()}
        return {**os.environ, **from_settings}

    def _is_managed(self, hook: Hook) -> bool:
        if hook.source.plugin is None:
            return hook.source.scope == "managed"
        return any(source.scope == "managed" for source in self.enabling(hook.source.plugin.id))

    def load(self, path: Path, scope: Scope, plugin: EnabledPlugin | None = None) -> None:
        source, hooks = shape.load(path, scope, plugin)
        self.sources.append(source)
        self.hooks += hooks


def read(cwd: Path) -> Setup:
    setup = Setup(cwd, next(projects_around(cwd), Path(worktree.top(str(cwd)) or cwd)))
    for path, scope in _settings_files(setup.project).items():
        setup.load(path, scope)
    for plugin in _enabled_plugins(setup):
        for path in plugins.hook_files(plugin):
            setup.load(path, "plugin", plugin)
    for source in other_settings.files(setup.project):
        setup.other_sources.append(source)
        setup.other_hooks += other_settings.hooks(source)
    return setup


def projects_around(cwd: Path) -> Iterator[Path]:
    """The folders from `cwd` up to the repository's top that have settings of a project."""
    top = worktree.top(str(cwd))
    users_folders = (paths.client_folder().resolve(), (Path.home() / ".claude").resolve())
    for folder in (cwd, *cwd.parents):
        claude = folder / ".claude"
        is_users = claude.resolve() in users_folders
        if not is_users and any((claude / name).exists() for name in ("settings.json", "hookgen")):
            yield folder
        if str(folder) == top:
            return


def _settings_files(project: Path) -> dict[Path, Scope]:
    user = paths.client_folder()
    files: dict[Path, Scope] = {user / "settings.json": "user"}
    if (project / ".claude").resolve() != user.resolve():
        files[project / ".claude" / "settings.json"] = "project"
    # The repository's settings.local.json serves its subfolders and worktrees too.
    tree = worktree.top(str(project))
    for folder in (project, Path(worktree.main_tree(tree)) if tree else project):
        files[folder / ".claude" / "settings.local.json"] = "local"
    drop_ins = sorted(MANAGED_FOLDER.glob("managed-settings.d/[!.]*.json"))
    managed = [MANAGED_FOLDER / "managed-settings.json", *drop_ins, user / "remote-settings.json"]
    return files | dict.fromkeys(managed, "managed")


def _enabled_plugins(setup: Setup) -> Iterator[EnabledPlugin]:
    enabled = setup.merged_object("enabledPlugins")
    store = Path(
        os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or paths.client_folder() / "plugins"
    )
    for id in (id for id, on in enabled.items() if on and not id.endswith("@skills-dir")):
        if plugin := plugins.installed(id, store, setup.project):
            yield plugin
        else:
            setup.missing_plugins.append(id)
    for folder in dict.fromkeys([paths.client_folder(), setup.project / ".claude"]):
        yield from (plugin for plugin in plugins.in_skills(folder) if enabled.get(plugin.id, True))
