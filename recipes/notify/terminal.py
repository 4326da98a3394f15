"""The escape sequence that makes a terminal show an alert. The client prints it for us."""

from __future__ import annotations

import os

from recipes._runtime import Event, agent_settings
from recipes.notify.desktop import Alert

BELL = "\a"
_SEQUENCES = {
    "osc9": "\033]9;{title}: {message}\a",
    "osc99": "\033]99;i=hookgen:d=0;{title}\033\\\033]99;i=hookgen:d=1:p=body;{message}\033\\",
    "osc777": "\033]777;notify;{title};{message}\a",
    "bell": BELL,
}
# Variable, text in its value, sequence. TERM and LC_TERMINAL also arrive over SSH.
_SIGNS = (
    ("TERM", "kitty", "osc99"),
    ("TERM", "ghostty", "osc777"),
    ("TERM", "rxvt", "osc777"),
    ("TERM", "foot", "osc777"),
    ("TERM", "wezterm", "osc9"),
    ("TERM_PROGRAM", "ghostty", "osc777"),
    ("TERM_PROGRAM", "warp", "osc777"),
    ("TERM_PROGRAM", "iterm", "osc9"),  # codespell:ignore iterm
    ("TERM_PROGRAM", "wezterm", "osc9"),
    ("TERM_PROGRAM", "apple_terminal", "bell"),
    ("TERM_PROGRAM", "vscode", "bell"),
    ("LC_TERMINAL", "iterm", "osc9"),  # codespell:ignore iterm
    # Inside tmux, only these still tell which terminal is outside.
    ("KITTY_WINDOW_ID", "", "osc99"),
    ("GHOSTTY_RESOURCES_DIR", "", "osc777"),
    ("WEZTERM_PANE", "", "osc9"),
)
_ALERTED_BY_CLIENT = ("ghostty", "kitty", "iterm")  # codespell:ignore iterm


def sequence(choice: str | bool, alert: Alert) -> str:
    if not choice:
        return ""
    kind = _kind(choice)
    # A semicolon separates the fields of a sequence.
    title, message = alert.title.replace(";", ","), alert.message.replace(";", ",")
    text = _SEQUENCES[kind or "osc9"].format(title=title, message=message)
    return text if kind == "bell" or shows_alerts(choice) else text + BELL


def shows_alerts(choice: str | bool) -> bool:
    """Whether the sequence is sure to show. tmux and screen pass it on only if set up to."""
    multiplexed = os.environ.get("TMUX") or os.environ.get("STY")
    return bool(choice) and _kind(choice) not in ("", "bell") and not multiplexed


def client_alerts(event: Event) -> bool:
    """Whether Claude Code sends the terminal an alert of its own with each Notification."""
    files = [os.path.expanduser("~/.claude.json"), *agent_settings.claude_files(event.project)]
    channel = agent_settings.setting(files, "preferredNotifChannel")
    terminal = os.environ.get("TERM", "") + os.environ.get("TERM_PROGRAM", "")
    is_known = any(name in terminal.lower() for name in _ALERTED_BY_CLIENT)
    return is_known and channel not in ("notifications_disabled", "terminal_bell")


def _kind(choice: str | bool) -> str:
    if choice in _SEQUENCES:
        return str(choice)
    for variable, text, kind in _SIGNS:
        if os.environ.get(variable) and text in os.environ[variable].lower():
            return kind
    return ""
