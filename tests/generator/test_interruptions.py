"""Kills each writing verb at many points. The same command must then finish the job."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from tests.support.forked import hookgen
from tests.support.lifecycle import SMALL

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]
SETTINGS = ".claude/settings.json"


def run(project, arguments, stop_with=None, point=0):
    """Sends a signal just before the Nth change to a file under HOME, and lists the changes."""
    numbers = itertools.count(1)

    def watch(event, details):
        if event in ("os.rename", "os.remove"):
            path = os.fsdecode(details[0])
            if path.startswith(str(project.home)) and os.path.lexists(path):
                print(path, file=sys.stderr)
                if next(numbers) == point:
                    os.kill(os.getpid(), stop_with)

    return hookgen(project, *arguments, check=False, prepare=lambda: sys.addaudithook(watch))


def prepare(verb, project, upstream):
    project.write({SETTINGS: {"model": "x"}})
    if verb == "init":
        # An uncommitted template also takes `init` through the per-user copy.
        upstream.improve(commit=False)
        return ["init", "--yes", "--template", upstream.root, *SMALL]
    upstream.init("--recipes", "reinject,notify" if verb == "update" else "reinject")
    upstream.improve()
    upstream.edit("recipes/reinject/recipe.yml", "matcher: compact", "matcher: compact|clear")
    upstream.edit("recipes/notify/recipe.yml", "  - webhook.py\n", "")
    return [verb, "--yes"]


@pytest.mark.parametrize("verb", ["init", "update", "uninstall"])
def test_a_kill_leaves_whole_settings_and_the_next_run_finishes(project, upstream, verb):
    arguments = prepare(verb, project, upstream)
    start = shutil.copytree(project.home, project.folder / "start")
    old = project.read(SETTINGS)
    changes = run(project, arguments).stderr.splitlines()
    finished, new = project.snapshot(), project.read(SETTINGS)
    assert old != new
    # Every change outside the recipes, and the first and last of those.
    plain = [n for n, line in enumerate(changes, 1) if "/recipes/" in line]
    others = [n for n, line in enumerate(changes, 1) if "/recipes/" not in line]

    for point in sorted({*plain[:1], *plain[-1:], *others[:3], *others[-5:]}):
        shutil.rmtree(project.home)
        shutil.copytree(start, project.home)
        assert run(project, arguments, signal.SIGKILL, point).returncode == -9
        assert project.read(SETTINGS) in (old, new), changes[point - 1]
        project.hookgen(*arguments)
        assert project.snapshot() == finished, changes[point - 1]


@pytest.mark.parametrize("verb", ["init", "update", "uninstall"])
def test_ctrl_c_while_writing_leaves_the_repository_as_it_was(project, upstream, verb):
    arguments = prepare(verb, project, upstream)
    before = project.snapshot()
    assert run(project, arguments, signal.SIGINT, 5).returncode == 130
    assert project.snapshot() == before
