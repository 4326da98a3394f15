"""Where each agent keeps its own settings, and what hookgen needs to know from them."""

from __future__ import annotations

import contextlib
import os
import sys

from recipes._runtime import config
from recipes._runtime.errors import BadInput
from recipes._runtime.event import Event

_MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}


def claude_files(project: str) -> list[str]:
    """Return Claude Code's settings files. Each overrides those before it."""
    managed = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
    files = [
        os.path.join(config.user_folder(), "settings.json"),
        os.path.join(project, ".claude", "settings.json"),
        os.path.join(project, ".claude", "settings.local.json"),
        os.path.join(managed, "managed-settings.json"),
    ]
    drop_ins = os.path.join(managed, "managed-settings.d")
    if os.path.isdir(drop_ins):
        files += [os.path.join(drop_ins, name) for name in sorted(os.listdir(drop_ins))]
    return files


def sandbox_is_on(event: Event) -> bool:
    """Return whether Claude Code's settings turn its sandbox on. No payload says so."""
    if event.agent != "claude":
        return False
    enabled = False
    for path in claude_files(event.started_in):
        # The client ignores a file that it cannot read.
        with contextlib.suppress(BadInput):
            sandbox = config.read(path).get("sandbox")
            if isinstance(sandbox, dict) and "enabled" in sandbox:
                enabled = sandbox["enabled"] is True
    return enabled
