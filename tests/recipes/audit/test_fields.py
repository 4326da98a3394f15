import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._runtime import Event
from recipes.audit import Redactor


@pytest.fixture(scope="module")
def redacted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "src").mkdir()
    (folder / "my notes.txt").touch()
    event = Event("PostToolUse", {"cwd": str(folder)})
    event.config = {"secrets": {"patterns": {}}}
    return lambda value, keep=False: Redactor(event, keep_values=keep).value("", value)


@pytest.mark.parametrize("secret", ["swordfish", "Hunter2", "483920", "aB3/dE+f9==", "x.y.z_7"])
@pytest.mark.parametrize(
    "line",
    [
        "export AZURE_PAT=§",
        "WHATEVER=§ make",
        "run --connect 'Server=db;Uid=sa;Pwd=§'",
        "sqlcmd -S db -P §",
        "sqlcmd -P§",
        "gh secret set NAME --body §",
        "curl -d a https://chat.example.com/api/webhooks/1/§",
        "curl chat.example.com/hooks/§",
        "git clone https://ana:§@example.com/a",
        "cat > .env <<EOF\nA=§\nEOF",
        "cat <<'EOF' | tool\n§\nEOF",
        "tool <<< §",
        "echo § | sudo -S ls",
        "sudo bash -c 'htpasswd -b users ana §'",
        'echo "$(tool login ana §)"',
        'tool "${A:-§}" "$B§"',
        "for key in §; do tool $key; done",
        "ls # the password is §",
        "redis-cli auth §",
        "tool 'unclosed §",
    ],
)
def test_no_value_of_a_command_is_kept(redacted, line, secret):
    line = line.replace("$B§", "${B}§").replace("§", secret)
    assert secret not in redacted({"command": line})["command"]


@pytest.mark.parametrize(
    "line",
    [
        "mkdir -p build && git push -u origin main",
        "rm -rf dist; ls -la 'my notes.txt' | head -n 20 >out.txt 2>&1",
        "pytest -q src/test_gone.py::test_a",
        "git -C src push --force; python -m pytest",
        "sudo docker compose up --detach",
        "find . -name *.pyc -delete",
        "bash -c 'npm run build'",
        "npm run test:unit",
        "curl $URL --output=src/page.html",
    ],
)
def test_programs_subcommands_options_and_paths_are_kept(redacted, line):
    assert redacted({"command": line}) == {"command": line}


def test_a_value_leaves_a_mark_and_its_name(redacted):
    line = "MY_PAT=a gh secret set --body=b $(cat src/a) https://example.com/c"
    kept = "MY_PAT=[redacted] gh secret set --body=[redacted] $(cat src/a) https://example.com/[redacted]"
    assert redacted({"command": line}) == {"command": kept}


@given(st.lists(st.sampled_from([*"'\"`$(){}|&;<>#=\\\n\0 ", "sh -c ", "if ", "a", "sudo ", "~"])))
def test_any_line_has_an_outline(redacted, pieces):
    assert "Hunter2" not in redacted({"command": f"{''.join(pieces)} ; tool Hunter2"})["command"]


def test_other_tools_keep_only_paths_and_numbers(redacted):
    value = {"path": "a.py", "edits": [{"newText": "abc"}], "sql": "select", "auth": {}, "n": 5}
    kept = {**value, "edits": [{"newText": "[3 characters]"}], "auth": "[redacted]"}
    assert redacted(value) == {**kept, "sql": "[6 characters]"}
    assert redacted(value, keep=True) == kept
    assert redacted({"pin": 4821}) == {"pin": "[redacted]"}
    assert redacted({"card": 4111111111111111}) == {"card": "[redacted]"}


def test_keep_values_masks_only_what_looks_like_a_secret(redacted):
    kept = redacted({"command": "git commit -m Fix && deploy --token a"}, keep=True)
    assert kept == {"command": "git commit -m Fix && deploy --token [redacted]"}


def test_a_huge_or_deep_value_is_bounded(redacted):
    deep = []
    for _ in range(900):
        deep = [deep]
    kept = redacted({"deep": deep, "wide": list(range(9999)), "long": "x" * 1_000_000})
    assert len(json.dumps(kept)) < 3000
