"""The user's folders, found as the client and the hooks find them."""

import os
from pathlib import Path


def client_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").absolute()


def state_folder() -> Path:
    """Logs, the hooks' memory, and the copies that `--force` saves."""
    return _xdg("XDG_STATE_HOME", ".local/state")


def data_folder() -> Path:
    """The per-user copies of the template."""
    return _xdg("XDG_DATA_HOME", ".local/share")


def _xdg(variable: str, default: str) -> Path:
    base = Path(os.environ.get(variable, ""))
    return (base if base.is_absolute() else Path.home() / default) / "hookgen"
