"""The store of hookgen 0.2.0 still opens. tests/data/checkpoint-store-1.json was written by it."""

import json
from pathlib import Path

from recipes._journal import store
from tests.support.conversation import Conversation, tree
from tests.support.template import ROOT

STORED = json.loads((ROOT / "tests" / "data" / "checkpoint-store-1.json").read_text())


def test_its_checkpoints_list_and_restore_before_and_after_new_turns(project, monkeypatch):
    # These dates give the commit that the stored checkpoints name.
    project.env |= dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2026-12-01T00:00:00Z")
    project.write({"a.py": "a\n", "src/b.py": "b\n", ".gitignore": ".env\nbuild/\n"}).commit()
    project.run("sh", "-c", "rm -r a.py src; echo x > new.py")
    claude = Conversation(project, monkeypatch)
    claude.options = {"keep_days": 1e6}
    stored = {Path(claude.store.folder, name): text for name, text in STORED.items()}
    about = {**json.loads(STORED["about"]), "options": claude.options}
    project.write({**stored, Path(claude.store.path("about")): about})

    rows = [(row["id"], row["kind"], row["prompt"], row["files"]) for row in claude.listed()]
    assert rows == [("2", "stop", "Tidy up", 0), ("1", "command", "Tidy up", 6)]

    claude.turn("echo later > later.py")
    ran = claude.undo("--to", 1, "--yes")
    assert ran.status == 0 and "not the agent's" not in ran.text
    assert tree(project.root) == {
        ".env": ("0o600", b"A=1\n"),
        ".gitignore": ("0o644", b".env\nbuild/\n"),
        "a.py": ("0o644", b"a\nthe user's edit\n"),
        "link": "a.py",
        "notes/draft.md": ("0o644", b"one\n"),
        "src/b.py": ("0o644", b"b\n"),
    }


def test_a_store_from_a_newer_release_is_left_alone(project, claude):
    claude.turn("rm a.py")
    project.write({Path(claude.store.path("about")): {"format": store.FORMAT + 1}})
    ran = claude.undo("--yes")
    assert ran.status == 1 and "written by a newer hookgen" in ran.text
