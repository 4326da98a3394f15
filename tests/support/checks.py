"""Checks that note each run outside the repository, so that tests can count them."""

import subprocess


def noted(name, command="true", **settings):
    return {"run": f'echo {name} >> "$HOME/runs"; {command}', **settings}


def runs(project):
    file = project.home / "runs"
    return file.read_text().split() if file.exists() else []


def is_running(pid):
    listed = subprocess.run(
        ["ps", "-o", "stat=", "-p", pid.strip()], capture_output=True, text=True
    )
    return listed.stdout.strip()[:1] not in ("", "Z")
