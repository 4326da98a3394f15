"""Checks that note each run outside the repository, so that tests can count them."""

import subprocess


def noted(name, command="true", **settings):
    note = f'echo {name} >> "$HOME/runs${{UV_NO_SYNC:+-on-a-copy}}"'
    return {"run": f"{note}; {command}", **settings}


def runs(project, on_a_copy=False):
    file = project.home / ("runs-on-a-copy" if on_a_copy else "runs")
    return file.read_text().split() if file.exists() else []


def is_running(pid):
    listed = subprocess.run(
        ["ps", "-o", "stat=", "-p", pid.strip()], capture_output=True, text=True
    )
    return listed.stdout.strip()[:1] not in ("", "Z")


# Prints `file:line: text` for each line that starts with "bad", as a linter would.
LINT = {"run": "! grep -Hn '^bad' *.py | sed 's/:bad/: bad/' | grep ."}


def is_only_told(answer):
    return not answer.context and "already failing" in answer.message and "\n" not in answer.message
