"""Random turns by the agent and a person, an undo, and the undo of that undo.

The rule: every byte that existed before an undo is afterwards in the tree or restorable, and no
file of someone else's changed.
"""

import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.conversation import Conversation, tree
from tests.support.project import Project

LINES = "".join(f"line {number}\n" for number in range(12))
FILES = st.sampled_from(["a.py", "src/b.py", "new.md", "data/x", "dev.db", "data/run.log", ".env"])
PLACES = FILES | st.sampled_from(["src", "data", "archive", "build"])
SAVE = st.tuples(st.just("save"), FILES, st.sampled_from([0, 5, 11]))
STEPS = st.one_of(
    SAVE,
    st.tuples(st.just("edit"), FILES, st.sampled_from([0, 5, 11])),
    st.tuples(st.just("commit")),
    st.tuples(st.just("prompt")),
    st.tuples(
        st.sampled_from(["script", "script", "interrupted"]),
        st.one_of(
            st.builds("mv {} {}".format, PLACES, PLACES),
            st.builds("rm -rf {}".format, PLACES),
            st.builds("seq {} >> {}".format, st.sampled_from([1, 900]), FILES),
            st.sampled_from(
                [
                    "git checkout -q . && git clean -fdxq",
                    "git add -A && git commit -qm Its",
                    "git stash -uq",
                    "git reset -q --hard HEAD~",
                ]
            ),
        ),
    ),
)
LIMITS = st.sampled_from(
    [{}, {"max_files": 2}, {"max_file_mb": 0.002}, {"max_ignored_mb": 0}, {"max_total_mb": 0.01}]
)


class Play:
    def __init__(self, project, claude):
        self.project, self.claude = project, claude
        self.touched_by_agent = set()
        self.count = 0

    def step(self, kind, *arguments):
        before = tree(self.project.root)
        getattr(self, kind)(*arguments)
        if kind not in ("save", "commit"):
            after = tree(self.project.root)
            self.touched_by_agent |= {path for path, _ in before.items() ^ after.items()}

    def changed_text(self, name, line, author):
        """None where a folder or a file is in the way."""
        path = self.project.root / name
        if path.is_dir() or path.parent.is_file():
            return None
        self.count += 1
        lines = (path.read_text() if path.exists() else LINES).splitlines(keepends=True)
        lines[line : line + 1] = [f"by {author} {self.count}\n"]
        return "".join(lines)

    def save(self, name, line):
        if text := self.changed_text(name, line, "a person"):
            self.project.write({name: text})

    def edit(self, name, line):
        if text := self.changed_text(name, line, "the agent"):
            self.claude.write(name, text)

    def commit(self):
        self.project.commit()

    def prompt(self):
        self.claude.stop()
        self.claude.prompt()

    def script(self, script):
        self.claude.shell(f"{script} || true")

    def interrupted(self, script):
        self.claude.announce()
        self.project.run("sh", "-c", script, check=False)
        self.claude.send("Interrupt")
        self.claude.prompt()


def contents(files):
    return {data for _, data in files.values()}


def lines_by_a_person(files):
    return set(re.findall(rb"by a person \d+\n", b"".join(contents(files))))


def check(folder, limits, steps, last_saves):
    project = Project(folder, None)
    project.write({"a.py": LINES, "src/b.py": LINES, ".gitignore": "data/\nbuild/\n*.db\n.env\n"})
    project.commit().write({"data/x": "x\n" * 1500, "data/run.log": "log\n", "build/out": "o\n"})
    with pytest.MonkeyPatch.context() as monkeypatch:
        claude = Conversation(project, monkeypatch)
        claude.options = limits
        play = Play(project, claude)
        claude.prompt()
        for step in steps:
            play.step(*step)
        claude.stop()
        saved_earlier = lines_by_a_person(tree(project.root))
        for step in last_saves:
            play.step(*step)
        before = tree(project.root)

        ran = claude.undo("--yes")
        after = tree(project.root)
        changed = {path for path, _ in before.items() ^ after.items()}
        assert changed <= play.touched_by_agent, ran.text
        assert lines_by_a_person(before) - saved_earlier <= lines_by_a_person(after), ran.text

        if number := re.search(r"To undo this undo: hookgen undo --to (\d+)", ran.text):
            redone = claude.undo("--to", number[1], "--yes")
            assert contents(before) <= contents(tree(project.root)), ran.text + redone.text
        else:
            assert not changed


@pytest.mark.parametrize("examples", [8, pytest.param(120, marks=pytest.mark.ci_only)])
def test_an_undo_loses_no_byte_and_changes_no_file_of_someone_elses(tmp_path_factory, examples):
    @settings(
        max_examples=examples, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(LIMITS, st.lists(STEPS, min_size=2, max_size=7), st.lists(SAVE, max_size=2))
    def play(limits, steps, last_saves):
        check(tmp_path_factory.mktemp("case"), limits, steps, last_saves)

    play()
