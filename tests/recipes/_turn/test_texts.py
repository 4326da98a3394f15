import pytest

from recipes import _turn
from recipes._turn import texts


@pytest.mark.parametrize(
    ("script", "name", "before", "added"),
    [
        ("echo new >> src/b.py", "src/b.py", "b\n", ["new"]),
        ("echo new >> src/b.py; git commit -qam Work", "src/b.py", "b\n", ["new"]),
        ("echo new >> a.py", "a.py", "a\nmine\n", ["new"]),
        ("printf '  mine\\na\\na\\n' > a.py", "a.py", "a\nmine\n", ["a"]),
        ("printf 'two\\r\\n' >> draft.txt", "draft.txt", "one\n", ["two"]),
        ("echo new > c.py", "c.py", "", ["new"]),
        ("rm draft.txt", "draft.txt", "one\n", []),
        ("echo new >> image.bin", "image.bin", None, []),
    ],
)
def test_the_text_when_the_turn_began(project, turns, script, name, before, added):
    project.write({"a.py": "a\nmine\n", "draft.txt": "\ufeffone\r\n", "image.bin": b"\0\n"})
    turns.prompt()
    project.run("sh", "-c", script)

    event, file = turns.event("Stop"), str(project.root / name)
    assert _turn.text_before(event, file) == before
    if added:
        assert texts.added(before, project.read(name).removeprefix("\ufeff")) == added


def test_only_the_last_prompts_copies_are_kept(project, turns):
    for text in ("one\n", "two\n"):
        project.write({"a.py": text})
        turns.prompt()
    assert [file.read_text() for file in project.state.glob("sessions/*/texts-*/*")] == ['"two\\n"']


def test_in_a_worktree_entered_during_the_turn_the_commit_stands_in(project, turns):
    turns.prompt()
    tree = project.root.parent / "w"
    project.git("worktree", "add", "-q", tree)
    (tree / "a.py").write_text("a\nnew\n")
    assert _turn.text_before(turns.event("Stop", cwd=str(tree)), str(tree / "a.py")) == "a\n"


def test_a_recipe_can_ask_for_the_texts_at_the_prompt(project, turns):
    turns.config = {"recipes": ["guard"]}
    project.write({"a.py": "mine\n"})
    for fields in ({}, {"prompt_id": "the same turn"}, {"prompt_id": "the same turn"}):
        project.write({"a.py": project.read("a.py") + "more\n"})
        _turn.run(event := turns.event("UserPromptSubmit", **fields), {})
        _turn.watch_texts(event)
    assert (
        _turn.text_before(turns.event("Stop"), str(project.root / "a.py")) == "mine\nmore\nmore\n"
    )
