"""Finds what keeps all the hooks in a file from loading, including an old Claude Code."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from hookgen import BUNDLE, detection, paths, process
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.bundle.template import scratch_folder
from hookgen.doctor import caution
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hooks import HookFile
from hookgen.doctor.setup import Setup, projects_around
from hookgen.errors import HookgenError
from hookgen.install import installation
from hookgen.terminal import welcome

# Before this version, auto mode could overrule a hook's `ask`.
OLDEST_CLIENT = "2.1.211"


@dataclass(frozen=True)
class ClaudeCode:
    path: Path
    version: str | None = None


def find_client(given: Path | None, cwd: Path, *, by_request: bool) -> ClaudeCode | None:
    found = shutil.which(given.absolute() if given and given.exists() else given or "claude")
    if given and not found:
        raise HookgenError(f"{given} is not a program. Give --claude the path of Claude Code.")
    if not found:
        return None
    path, home = Path(found).absolute(), scratch_folder()
    if not (given or by_request) and caution.is_foreign(Path(found), cwd):
        return ClaudeCode(path)
    # A client from npm finds node on the PATH.
    env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    done = process.run([path, "--version"], cwd=home, env={**env, "HOME": str(home)}, timeout=20)
    version = re.search(r"\d+\.\d+\.\d+", done.text)
    return ClaudeCode(path, version[0] if version else None)


def check(setup: Setup, client: ClaudeCode | None) -> Iterator[Fault]:
    for source in setup.sources:
        yield from source.faults
    yield from disabled(setup)
    yield from _managed_only(setup)
    yield from _subfolder(setup)
    yield from _packages(setup)
    yield from _stray_files(setup)
    yield from _client_version(setup, client)


def disabled(setup: Setup) -> Iterator[Fault]:
    if source := setup.switched_on("disableAllHooks"):
        yield switched_off(source)
    for name in ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"):
        if os.environ.get(name, "").lower() in ("1", "true"):
            problem = f"{name} is set in this shell, and turns hooks off."
            yield Fault("error", "hooks-disabled", Place(), problem, f"Run: unset {name}")


def switched_off(source: HookFile) -> Fault:
    place = source.place("disableAllHooks")
    fix = "Ask your administrator." if source.scope == "managed" else "Remove the key."
    return Fault("error", "hooks-disabled", place, "disableAllHooks turns hooks off.", fix)


def _managed_only(setup: Setup) -> Iterator[Fault]:
    if source := setup.switched_on("allowManagedHooksOnly"):
        level: Level = "warning"
        problem = "allowManagedHooksOnly counts only in managed settings; here it does nothing."
        fix = "Remove the key."
        if source.scope == "managed":
            reasons = [setup.off_because(hook) for hook in setup.hooks]
            level = "error" if "managed-hooks-only" in reasons else "note"
            problem = "allowManagedHooksOnly lets only your organization's hooks run."
            fix = "Ask your administrator to enable yours as a managed plugin."
        place = source.place("allowManagedHooksOnly")
        yield Fault(level, "managed-hooks-only", place, problem, fix)


def _subfolder(setup: Setup) -> Iterator[Fault]:
    """Report the settings above this folder, which a conversation started here does not load."""
    here = setup.cwd / CLAUDE.project_file
    has_ours = any(hook.source.path == here and hook.is_ours for hook in setup.hooks)
    for folder in projects_around(setup.cwd):
        file = HookFile(folder / CLAUDE.project_file).load()
        # `init` can put the project's hookgen handlers into a package's settings too.
        lost = [hook for hook in file.hooks if not (has_ours and hook.is_ours)]
        if lost and folder != setup.cwd:
            # If the subfolder has settings of its own, starting there is probably intended.
            level: Level = "warning" if folder == setup.project else "note"
            problem = "Started in this subfolder, Claude Code does not load the project's hooks."
            fix = f"Start it in {paths.shown(folder)}, or install the hooks with --scope user."
            yield Fault(level, "subfolder", Place(file.path), problem, fix)


def _packages(setup: Setup) -> Iterator[Fault]:
    """Report the packages below this folder in which a conversation would get no hooks."""
    shared = next((file.value for file in setup.settings if file.scope == "project"), {})
    if setup.cwd != setup.project or not (shared.get("hooks") or shared.get("enabledPlugins")):
        return
    packages = detection.detect(setup.project, BUNDLE).packages
    # check_installation reports a fault in the answers.
    with suppress(HookgenError):
        target = next(iter(installation.every(setup.project, "project")), None)
        if target is None:
            packages = [p for p in packages if not (setup.cwd / p / CLAUDE.project_file).exists()]
        if advice := welcome.subfolder_advice(target, packages):
            yield Fault("note", "subfolder", Place(setup.project / CLAUDE.project_file), *advice)


def _stray_files(setup: Setup) -> Iterator[Fault]:
    """Report hooks in the files that tutorials name, which the client reads only in a plugin."""
    for name in ("hooks.json", "hooks/hooks.json"):
        file = setup.project / ".claude" / name
        if not setup.claude_hooks and HookFile(file).load().hooks:
            problem = "Claude Code does not read hooks from this file."
            fix = "Move them into .claude/settings.json."
            yield Fault("warning", "file-not-read", Place(file), problem, fix)


def _client_version(setup: Setup, client: ClaudeCode | None) -> Iterator[Fault]:
    place = Place(client.path if client else None)
    if client is None or client.version is None:
        cause = "it printed none, or is in this project" if client else "it is not on this PATH"
        problem = f"Claude Code's version is not checked: {cause}."
        yield Fault("note", "client-unknown", place, problem, "Run: hookgen doctor --claude PATH")
        return
    used = setup.claude_hooks
    has_commas = any(hook.exact_names and "," in hook.matcher for hook in used)
    needs: list[tuple[bool, Level, str, str]] = [
        (any(hook.is_ours for hook in used), "error", OLDEST_CLIENT, "hookgen's hooks need"),
        (has_commas, "error", "2.1.191", "a matcher with commas needs"),
        (any(hook.args is not None for hook in used), "error", "2.1.139", '"args" needs'),
        (True, "warning", OLDEST_CLIENT, "hookgen's checks are for"),
    ]
    for applies, level, needed, subject in needs:
        if applies and Version(client.version) < Version(needed):
            problem = f"Claude Code {client.version} is too old: {subject} {needed} or newer."
            yield Fault(level, "client-too-old", place, problem, "Run: claude update")
            return
