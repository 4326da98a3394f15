"""Shows an alert in the terminal or on the desktop, or plays a sound.

An alert's text is passed as an argument or on stdin, never inside a script, where it could run.
"""

from __future__ import annotations

import html
import os
import shutil
import sys
from typing import NamedTuple

from recipes._runtime import Event, agent_settings

BELL = "\a"
_SEQUENCES = {
    "osc9": "\033]9;{title}: {message}\a",
    "osc99": "\033]99;i=hookgen:d=0;{title}\033\\\033]99;i=hookgen:d=1:p=body;{message}\033\\",
    "osc777": "\033]777;notify;{title};{message}\a",
    "bell": BELL,
}
# The sequence of each terminal, by a part of its name.
_TERMINALS = {
    **dict.fromkeys(("ghostty", "rxvt", "foot", "warp"), "osc777"),
    **dict.fromkeys(("iterm", "wezterm"), "osc9"),  # codespell:ignore iterm
    **dict.fromkeys(("apple_terminal", "vscode"), "bell"),
    "kitty": "osc99",
}
_ALERTED_BY_CLIENT = ("ghostty", "kitty", "iterm")  # codespell:ignore iterm
_APPLESCRIPT = (
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
)
_POWERSHELL = (
    "$alert = [Console]::In.ReadToEnd() | ConvertFrom-Json; "
    "Add-Type -AssemblyName System.Windows.Forms; "
    "$icon = New-Object System.Windows.Forms.NotifyIcon; "
    "$icon.Icon = [System.Drawing.SystemIcons]::Information; $icon.Visible = $true; "
    "$icon.ShowBalloonTip(5000, $alert.title, $alert.message, 'Info'); "
    "Start-Sleep -Seconds 6; $icon.Dispose()"
)
_POWERSHELL_SOUND = "[System.Media.SystemSounds]::Asterisk.Play(); Start-Sleep -Seconds 2"
_START_POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"]
_PLAYERS = {
    "afplay": "/System/Library/Sounds/Glass.aiff",
    "paplay": "/usr/share/sounds/freedesktop/stereo/complete.oga",
    "pw-play": "/usr/share/sounds/freedesktop/stereo/complete.oga",
}


class Alert(NamedTuple):
    kind: str
    project: str
    title: str
    message: str


def in_terminal(event: Event, choice: str | bool, alert: Alert) -> tuple[str, bool]:
    """Return the escape sequence for the client to print, and whether an alert is sure to show."""
    # Only Claude Code prints a hook's escape sequence.
    if event.agent != "claude" or not choice:
        return "", False
    if choice not in _SEQUENCES and event.name == "Notification" and _client_alerts(event):
        return "", True
    kind = str(choice) if choice in _SEQUENCES else _usual_sequence()
    if kind == "bell":
        return BELL, False
    # A semicolon separates the fields of a sequence.
    title, message = alert.title.replace(";", ","), alert.message.replace(";", ",")
    sequence = _SEQUENCES[kind or "osc9"].format(title=title, message=message)
    # tmux and screen pass a sequence on only if they are set up to.
    if not kind or os.environ.get("TMUX") or os.environ.get("STY"):
        return sequence + BELL, False
    return sequence, True


def _client_alerts(event: Event) -> bool:
    """Whether Claude Code sends the terminal an alert of its own with each Notification."""
    files = [os.path.expanduser("~/.claude.json"), *agent_settings.claude_files(event.project)]
    channel = agent_settings.setting(files, "preferredNotifChannel")
    terminal = os.environ.get("TERM", "") + os.environ.get("TERM_PROGRAM", "")
    is_known = any(name in terminal.lower() for name in _ALERTED_BY_CLIENT)
    return is_known and channel not in ("notifications_disabled", "terminal_bell")


def _usual_sequence() -> str:
    # TERM and LC_TERMINAL also arrive over SSH.
    clues = [os.environ.get(name, "") for name in ("TERM", "TERM_PROGRAM", "LC_TERMINAL")]
    # Inside tmux, only the names of these variables still tell which terminal is outside.
    clues += filter(os.environ.get, ("KITTY_WINDOW_ID", "GHOSTTY_RESOURCES_DIR", "WEZTERM_PANE"))
    for clue in clues:
        for name, kind in _TERMINALS.items():
            if name in clue.lower():
                return kind
    return ""


def desktop_command(alert: Alert, platform: str = sys.platform) -> list[str]:
    """Return a command that takes the alert as JSON on stdin, or none if the system has none."""
    if platform == "darwin":
        arguments = ["osascript", "-e", _APPLESCRIPT, alert.title, alert.message]
    elif platform == "win32" or os.environ.get("WSL_DISTRO_NAME"):
        arguments = [*_START_POWERSHELL, _POWERSHELL]
    else:
        # notify-send reads backslash escapes in the body, and the server reads markup.
        body = html.escape(alert.message, quote=False).replace("\\", "\\\\")
        arguments = ["notify-send", "--app-name=Claude Code", "--", alert.title, body]
    return arguments if shutil.which(arguments[0]) else []


def player(sound: str | bool) -> list[str]:
    """Return the command that plays a file, or for True the system's own sound."""
    file = os.path.join(os.curdir, os.path.expanduser(sound)) if isinstance(sound, str) else ""
    commands = [[program, file or usual] for program, usual in _PLAYERS.items()]
    commands.append([*_START_POWERSHELL, _POWERSHELL_SOUND])
    return next((words for words in commands if shutil.which(words[0])), [])
