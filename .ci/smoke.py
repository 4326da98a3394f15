"""Installs every recipe in a scratch project, and proves each in the real client, on any system."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# What a program needs to start at all on Windows.
_KEPT = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP", "TMP")


def main() -> None:
    sdk = importlib.util.find_spec("claude_agent_sdk")
    assert sdk and sdk.origin, "Install the test dependencies first."
    client = Path(sdk.origin).parent / "_bundled" / ("claude.exe" if os.name == "nt" else "claude")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        project = Path(home, "it's a shop")
        project.mkdir()
        env = {name: os.environ[name] for name in _KEPT if name in os.environ}
        env |= {"HOME": home, "USERPROFILE": home}

        def hookgen(*arguments: str, stdout: int | None = None) -> bytes:
            command = [sys.executable, "-m", "hookgen", *arguments]
            return subprocess.run(command, cwd=project, env=env, stdout=stdout, check=True).stdout

        listed = json.loads(hookgen("list", "--json", stdout=subprocess.PIPE))
        names = [recipe["name"] for recipe in listed["recipes"]]
        hookgen("init", "--yes", "--git-init", "--recipes", ",".join(names))
        hookgen("doctor", "--live", "--claude", str(client))
        hookgen("uninstall", "--yes")


if __name__ == "__main__":
    main()
