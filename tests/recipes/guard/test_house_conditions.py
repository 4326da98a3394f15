"""`matches`, `unless`, `reads`, `new_branch`, other spellings, and a rule's examples."""

import pytest

from tests.support.diagnosis import diagnose

UV = {"command": "pytest", "unless": "^uv run "}
CONVENTIONAL = {"command": "git commit", "unless": r"^(feat|fix)(\(.+\))?: |--no-edit"}
PREFIXED = {"new_branch": True, "unless": "^(feat|fix)/"}
EXPORTS = {"reads": ["exports/"]}


def is_stopped(shop, command, rule):
    return shop.bash(command, rules=[{**rule, "id": "mine"}]).rule == "mine"


def heredoc(message):
    return f"<<'EOF'\n{message}\n\nIt's \"more\".\nEOF\n"


@pytest.mark.parametrize(
    ("rule", "command", "stopped"),
    [
        (UV, "cd api && uv run pytest", False),
        (UV, "CI=1 timeout 60 uv run --with x pytest -q | tail", False),
        (UV, "bash -c 'cd api; uv run python -m pytest'", False),
        (UV, "python -m pytest", True),
        (UV, "uv run ruff check && .venv/bin/pytest", True),
        (UV, "echo 'uv run ' | pytest", True),
        (CONVENTIONAL, "git commit -am 'feat(cart): add a total'", False),
        (CONVENTIONAL, "git -C . commit --message='fix: total' -m body", False),
        (CONVENTIONAL, f'git commit -m "$(cat {heredoc("fix: total")})"', False),
        (CONVENTIONAL, f"git commit -F - {heredoc('fix: total')}", False),
        (CONVENTIONAL, "git commit --amend --no-edit", False),
        (CONVENTIONAL, f'git commit -m "$(cat {heredoc("Total")})"', True),
        (CONVENTIONAL, f"git commit -F - {heredoc('Total')}", True),
        (CONVENTIONAL, "echo 'fix: a' && git commit -m Total -m 'fix: a'", True),
        ({"command": "git commit", "matches": "more"}, f"git commit -F - {heredoc('a')}", True),
        ({"command": "git commit", "unless": '-m "fix'}, "git commit -m 'fix: a'", False),
        ({"command": "gh pr", "matches": "plan"}, f"gh pr create -F - {heredoc('plan')}", True),
        ({"command": "pip", "matches": "^sudo "}, "sudo pip3 install a", True),
        ({"command": "pytest", "matches": "^pytest"}, "uv run pytest", False),
        ({"command": "pytest", "unless": "("}, "pytest", False),
    ],
)
def test_expressions_see_the_one_command(shared_shop, rule, command, stopped):
    assert is_stopped(shared_shop, command, rule) == stopped


@pytest.mark.parametrize(
    ("phrase", "command", "stopped"),
    [
        ("pip install", "pip3 install a", True),
        ("pip install", "/usr/bin/pip3.12 install a", True),
        ("pip install", "python3 -u -m pip install a", True),
        ("pip install", "uv pip install a", False),
        ("pip", "pipx install a", False),
        ("python2", "python3 a.py", False),
        ("npm|yarn", "yarn add a", True),
        ("pnpm run build", "pnpm build", True),
        ("pnpm run build", "pnpm --filter web build", True),
        ("pnpm build", "pnpm run build", True),
        ("pnpm run build", "pnpm test", False),
        ("npm test", "npm t", True),
        ("npm install", "npm i", True),
        ("npm run", "npm install", False),
        ("node", "bun -e 1", False),
        ("git push", "python3 -c \"import subprocess; subprocess.run(['git', 'push'])\"", True),
        ("bun test", "bun run test", False),
        ("bun run dev", "bun dev", True),
    ],
)
def test_other_spellings(shared_shop, phrase, command, stopped):
    assert is_stopped(shared_shop, command, {"command": phrase}) == stopped


@pytest.mark.parametrize(
    "form",
    [
        "git checkout -b {}",
        "git checkout -qB {} main",
        "git switch --create={}",
        "git switch --orphan {}",
        "git branch {} main",
        "git branch -m main {}",
        "git worktree add -b {} ../other",
        "git worktree add --orphan -b {} ../other",
        "git worktree add -b {} --orphan ../other",
        "git stash branch {}",
        "git push -u origin HEAD:refs/heads/{}",
        "git fetch origin pull/1/head:{}",
        "git update-ref refs/heads/{} HEAD",
        "gh issue develop 7 --name {}",
        'B={}; sh -c "git -C . switch -c $B"',
    ],
)
def test_a_new_branch_however_it_is_made(shared_shop, form):
    assert is_stopped(shared_shop, form.format("cart"), PREFIXED)
    assert not is_stopped(shared_shop, form.format("feat/cart"), PREFIXED)


def test_other_ways_to_make_a_branch_and_what_makes_none(shared_shop):
    assert is_stopped(shared_shop, "git worktree add ../cart", PREFIXED)
    tool = "mcp__github__create_branch"
    assert shared_shop.judge(tool, {"branch": "cart"}, rules=[{**PREFIXED}]).verdict == "deny"
    harmless = (
        "git branch; git branch -d a; git branch --contains b; git branch --list 'c*'; "
        "git checkout -B main; git switch other; git push origin HEAD:main; "
        "git push origin :old; git worktree add --detach ../d; git worktree add ../e main"
    )
    for command in harmless.split(";"):
        assert not is_stopped(shared_shop, command, PREFIXED), command


@pytest.mark.parametrize(
    ("command", "stopped"),
    [
        ("head exports/a.csv", True),
        ("cd exports && cat *", True),
        ("cp -r exports /tmp/x", True),
        ("python3 report.py --input=exports/a.csv", True),
        ("python3 -c \"print(open('exports/a.csv').read())\"", True),
        ("grep -rn total", True),
        ("rg total", True),
        ("find . -name '*.csv' -exec cat {} +", True),
        ("grep -rn total src", False),
        ("grep -rn total --exclude-dir=exports .", False),
        ("grep -rn total --include='*.py' .", False),
        ("rg total -g '!exports'", False),
        ("rg -t py total", False),
        ("ls exports | rg a", False),
        ("ls -l exports/a.csv; echo exports/a.csv; git add exports/a.csv", False),
        ("make export > exports/b.csv", False),
    ],
)
def test_reads_by_a_command(shop, command, stopped):
    assert is_stopped(shop.write({"exports/a.csv": "1\n"}), command, EXPORTS) == stopped


def test_reads_by_a_tool(shop):
    def verdict(tool, **given):
        return shop.judge(tool, given, rules=[{"reads": ["exports/", "~/Documents/"]}]).verdict

    shop.write({"exports/a.csv": "1\n"})
    assert verdict("Read", file_path="exports/a.csv") == "deny"
    assert verdict("Read", file_path="~/Documents/report.txt") == "deny"
    assert verdict("mcp__files__read_file", path="exports/a.csv") == "deny"
    assert verdict("Grep", pattern="1", output_mode="content") == "deny"
    assert verdict("Grep", pattern="1", output_mode="content", glob="*.{py,js}") == ""
    assert verdict("Grep", pattern="1", output_mode="content", glob="*.{py,csv}") == "deny"
    assert verdict("Grep", pattern="1", path=".env") == ""
    shop.write({".gitignore": "exports/\n"})
    assert verdict("Grep", pattern="1", output_mode="content") == ""
    assert verdict("Grep", pattern="1", output_mode="content", path="exports") == "deny"


@pytest.mark.parametrize("folder", ["../other", ".claude/worktrees/other"])
def test_a_branch_rule_goes_by_the_worktree_of_the_file(shop, folder):
    shop.git("worktree", "add", "-b", "release/1", folder)
    for branch, here, there in (("main", "deny", ""), ("release/*", "", "deny")):
        rules = [{"paths": ["/src/"], "branch": branch}]
        assert shop.put("src/util.py", rules=rules).verdict == here
        assert shop.put(f"{folder}/src/util.py", rules=rules).verdict == there
        assert shop.bash(f"echo >> {folder}/src/util.py", rules=rules).verdict == there


def test_doctor_tries_the_examples_whatever_is_checked_out(project):
    def examples(rule, stops, passes):
        return {**rule, "examples": {"stops": [stops], "passes": [passes]}}

    rules = [
        examples(UV, "pytest", "uv run pytest"),
        examples(PREFIXED, "git switch -c cart", "feat/cart"),
        examples(EXPORTS, "exports/a.csv", "cat src/a.py"),
        examples({"paths": ["gen/"], "branch": "release/*"}, "sed -i s/a/b/ gen/a.py", "a.py"),
        examples({"content": "^print"}, "print(1)", "log(1)"),
        examples({"tool": "Web*"}, "WebFetch", "Read"),
        examples({"command": "git push", "branch": "dev"}, "git push", "git switch -c a; git push"),
        examples({"command": "yarn", "id": "wrong"}, "npm i", "yarn"),
    ]
    assert diagnose(project.install("guard").configure(guard={"rules": rules}), "guard") == [
        "error: guard.rules[7] (wrong): `npm i` should be stopped, but passes.",
        "error: guard.rules[7] (wrong): `yarn` should pass, but is stopped.",
    ]


def test_draft_rules_are_tried_before_they_are_adopted(project):
    def explain(*arguments):
        words = ("python3", ".claude/hookgen", "explain", "--rules", "draft.json", *arguments)
        return project.run(*words, check=False)

    rule = {**UV, "examples": {"stops": ["pytest"]}}
    project.install("guard").write({"draft.json": {"guard": {"rules": [rule]}}})
    assert explain().stdout == "Tried 1 example of 1 rule: 0 problems.\n"
    assert "deny:" in explain("python -m pytest").stdout
    project.write({"draft.json": {"guard": {"rules": [{**rule, "unless": "test"}]}}})
    assert explain().returncode == 1
    project.write({"draft.json": {"guard": {"rules": [{**rule, "on": "fridays"}]}}})
    assert "on is not an option" in explain().stderr


def test_a_link_that_may_not_be_read_does_not_crash_the_guard(shop, monkeypatch):
    def refuse(path):
        raise PermissionError(path)

    (shop.root / "link").symlink_to("src")
    monkeypatch.setattr("os.readlink", refuse)
    assert is_stopped(shop, "cat link/a exports/a.csv", EXPORTS)
