"""The escape sequence that makes a terminal show an alert. The client prints it for us."""

from __future__ import annotations

import os

from recipes._runtime import BadInput, Event, config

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


def sequence(choice: str | bool, alert: dict[str, str]) -> str:
    if not choice:
        return ""
    kind = _kind(choice)
    # A semicolon separates the fields of a sequence.
    texts = {field: alert[field].replace(";", ",") for field in ("title", "message")}
    text = _SEQUENCES[kind or "osc9"].format(**texts)
    return text if kind == "bell" or shows_alerts(choice) else text + BELL


def shows_alerts(choice: str | bool) -> bool:
    """Whether the sequence is sure to show. tmux and screen pass it on only if set up to."""
    multiplexed = os.environ.get("TMUX") or os.environ.get("STY")
    return bool(choice) and _kind(choice) not in ("", "bell") and not multiplexed


def client_alerts(event: Event) -> bool:
    """Whether Claude Code sends the terminal an alert of its own with each Notification."""
    files = [
        os.path.join(event.project, ".claude", f"settings{one}.json") for one in (".local", "")
    ]
    files += [
        os.path.join(config.user_folder(), "settings.json"),
        os.path.expanduser("~/.claude.json"),
    ]
    channel = next(filter(None, map(_preferred_channel, files)), "auto")
    terminal = os.environ.get("TERM", "") + os.environ.get("TERM_PROGRAM", "")
    is_known = any(name in terminal.lower() for name in _ALERTED_BY_CLIENT)
    return is_known and channel not in ("notifications_disabled", "terminal_bell")


def _preferred_channel(file: str) -> object:
    try:
        return config.read(file).get("preferredNotifChannel")
    except BadInput:
        return None


def _kind(choice: str | bool) -> str:
    if choice in _SEQUENCES:
        return str(choice)
    for variable, text, kind in _SIGNS:
        if os.environ.get(variable) and text in os.environ[variable].lower():
            return kind
    return ""
