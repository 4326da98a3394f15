"""The commands that show a notification and play a sound. No text becomes part of a script."""

from __future__ import annotations

import os
import shutil
import sys
from typing import NamedTuple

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


def command(alert: Alert, platform: str = sys.platform) -> list[str]:
    """It expects the alert as JSON on stdin. Empty where this system has no way to show one."""
    if platform == "darwin":
        arguments = ["osascript", "-e", _APPLESCRIPT, alert.title, alert.message]
    elif platform == "win32" or os.environ.get("WSL_DISTRO_NAME"):
        arguments = [*_START_POWERSHELL, _POWERSHELL]
    else:
        # notify-send reads backslash escapes in the body, and the server reads markup.
        body = escaped(alert.message).replace("\\", "\\\\")
        arguments = ["notify-send", "--app-name=Claude Code", "--", alert.title, body]
    return arguments if shutil.which(arguments[0]) else []


def player(sound: str | bool) -> list[str]:
    """The command that plays a file, or for True the system's own sound."""
    file = os.path.join(os.curdir, os.path.expanduser(sound)) if isinstance(sound, str) else ""
    commands = [[program, file or usual] for program, usual in _PLAYERS.items()]
    commands.append([*_START_POWERSHELL, _POWERSHELL_SOUND])
    return next((words for words in commands if shutil.which(words[0])), [])


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
