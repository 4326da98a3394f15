"""Where each agent keeps its own settings, and what hookgen needs to know from them."""

from __future__ import annotations

import json
import os
import sys

from recipes._runtime import BadInput, Event, config, text

_MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}
MANAGED_FOLDER = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
_OTHER_AGENTS_FILES = {
    "codex": ("config.toml", "auth.json", ".env"),
    "copilot": ("config.json", "mcp-config.json"),
    "gemini": ("settings.json", ".env"),
}


def claude_files(project: str) -> list[str]:
    """Return Claude Code's settings files. Each overrides those before it."""
    files = [
        os.path.join(config.user_folder(), "settings.json"),
        os.path.join(project, ".claude", "settings.json"),
        os.path.join(project, ".claude", "settings.local.json"),
        os.path.join(MANAGED_FOLDER, "managed-settings.json"),
    ]
    drop_ins = os.path.join(MANAGED_FOLDER, "managed-settings.d")
    if os.path.isdir(drop_ins):
        files += [os.path.join(drop_ins, name) for name in sorted(os.listdir(drop_ins))]
    return files


def files_with_secrets(event: Event) -> list[str]:
    """Return the settings files in which users give the agent, or its MCP servers, a token."""
    home, project = os.path.expanduser("~"), event.started_in
    files = [*claude_files(project), os.path.join(project, ".mcp.json")]
    files += [path for path, is_personal in config.layer_files(project).items() if is_personal]
    if event.agent != "claude":
        folder = f".{event.agent}"
        users = os.environ.get(f"{event.agent.upper()}_HOME") or os.path.join(home, folder)
        for name in _OTHER_AGENTS_FILES[event.agent]:
            files += [os.path.join(users, name), os.path.join(project, folder, name)]
    return files


def mcp_servers() -> str:
    """Return the servers that `claude mcp add` stored, as JSON text.

    The rest of that file is history, which can take megabytes and is not parsed.
    """
    folder = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~")
    servers = []
    try:
        for rest in text.read(os.path.join(folder, ".claude.json")).split('"mcpServers":')[1:]:
            servers.append(json.JSONDecoder().raw_decode(rest.lstrip())[0])
    except (OSError, ValueError):
        return ""
    return json.dumps(servers, ensure_ascii=False)


def sandbox_is_on(event: Event) -> bool:
    """Return whether Claude Code's settings turn its sandbox on. No payload says so."""
    files = claude_files(event.started_in)
    return event.agent == "claude" and setting(files, "sandbox", "enabled") is True


def setting(files: list[str], *keys: str) -> object:
    """Return the value under nested keys in the last of the files that sets it, or None."""
    for path in reversed(files):
        try:
            value: object = config.read(path)
        except BadInput:
            continue  # The client ignores a file that it cannot read.
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return value
    return None
