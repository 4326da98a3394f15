"""The command that shows a desktop notification. The text is an argument or input, never code."""

from __future__ import annotations

import json
import os
import shutil
import sys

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


def command(alert: dict[str, str], platform: str = sys.platform) -> tuple[list[str], bytes] | None:
    """The arguments and the input, or None where this system has no way to show one."""
    if platform == "darwin":
        arguments, stdin = ["osascript", "-e", _APPLESCRIPT, alert["title"], alert["message"]], b""
    elif platform == "win32" or os.environ.get("WSL_DISTRO_NAME"):
        arguments = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL]
        stdin = json.dumps(alert).encode()
    else:
        # notify-send reads backslash escapes in the body, and the server reads markup.
        body = escaped(alert["message"]).replace("\\", "\\\\")
        arguments, stdin = (
            ["notify-send", "--app-name=Claude Code", "--", alert["title"], body],
            b"",
        )
    return (arguments, stdin) if shutil.which(arguments[0]) else None


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
