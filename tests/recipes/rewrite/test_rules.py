import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._runtime import BadInput
from recipes.rewrite.rules import RewriteRule

SIGN = RewriteRule({"command": "git commit", "add_args": ["-S"], "unless": ["--no-gpg-sign"]})


@pytest.mark.parametrize(
    "marked",
    [
        "git commit§",
        "git  commit§   -m 'git commit'  # git commit",
        "git add . && git commit§ -m é🙂 || git commit§ --amend; echo git commit",
        'git -C "$dir" -c a=b --no-pager commit§ -- -S',
        'git commit§ -m "-S"',
        "/usr/bin/git 'commit'§ >log 2>&1",
        "\\git \\\n  commit§",
        "A=1 env -u B C=$D timeout -k 1 5 sudo -u ana git commit§",
        'for a in b; do (git commit§); done; echo "$(git commit§)" `git commit§`',
        "git commit§ -m \"$(cat <<'EOF'\ngit commit\nEOF\n)\"",
        "uv run git commit§; rtk git commit§",
        "git commit -m x -S",
        "git commit --no-gpg-sign",
        "git commit-tree x; git log commit; git -C commit status; mygit commit; git $commit",
        "cat <<EOF\ngit commit\nEOF",
        "bash -c 'git commit'",
        "git commit -m 'never closed",
    ],
)
def test_the_argument_lands_at_each_mark_and_nowhere_else(marked):
    expected = marked.replace("§", " -S")
    assert SIGN.apply(marked.replace("§", "")) == expected
    assert SIGN.apply(expected) == expected


@pytest.mark.parametrize(
    ("command", "replace", "line", "expected"),
    [
        ("npm", "pnpm", "cd npm && npm i npm | grep npm", "cd npm && pnpm i npm | grep npm"),
        ("npm", "pnpm", "command -v npm; ./npm; npmx", "command -v npm; ./npm; npmx"),
        ("pip install", "uv pip install", "pip -q install a", "uv pip -q install a"),
        ("npm run", "yarn", "npm run build", "yarn build"),
        ("git co", "git checkout -q", "git -C a co b", "git -C a checkout -q b"),
        ("grep", "grep -n", "grep a; grep -n b", "grep -n a; grep -n b"),
        ("pytest", "uv run pytest", "uv run pytest; pytest", "uv run pytest; uv run pytest"),
        ("git", "rtk git", "rtk git log; sudo git log", "rtk git log; sudo rtk git log"),
        ("./run", "make run", "./run fast", "make run fast"),
    ],
)
def test_swaps(command, replace, line, expected):
    assert RewriteRule({"command": command, "replace": replace}).apply(line) == expected


def test_a_swap_and_an_argument_in_one_rule():
    rule = RewriteRule({"command": "npm install", "replace": "pnpm add", "add_args": ["-E"]})
    assert rule.apply("npm install a") == "pnpm add -E a"


def test_an_argument_cannot_close_the_backticks_around_its_command():
    line = "echo `git commit`"
    assert RewriteRule({"command": "git commit", "add_args": ["a`b"]}).apply(line) == line


@given(st.lists(st.text("a '\"\\$`();&|#\n*é"), min_size=1, max_size=3))
def test_added_arguments_stay_text(added):
    line = RewriteRule({"command": "git commit", "add_args": added}).apply("git commit -q")
    assert shlex.split(line) == ["git", "commit", *added, "-q"]


@pytest.mark.parametrize(
    "entry",
    [
        {"command": " ", "add_args": ["-S"]},
        {"command": "git"},
        {"command": "git", "replace": "'hub"},
        {"command": "git", "replace": "make && git"},
    ],
)
def test_a_rule_that_cannot_work_is_refused(entry):
    with pytest.raises(BadInput):
        RewriteRule(entry)
