import json
import os

import pytest

from tests.support.credentials import TOKEN, samples

KEY = "q7Rk2vXw9LmZ4tYb8NcD"
OTHER = "5be1f09c77d3a2e846b0"


@pytest.fixture
def shop(project):
    return project.install("mask").write({".env": f"API_KEY={KEY}\nDB_PASS=swordfish\n"})


def after(project, response, tool="Bash", given=None, **fields):
    given = given or {"command": "make"}
    return project.fire(
        "PostToolUse", tool_name=tool, tool_input=given, tool_response=response, **fields
    )


def shown(project, text, **fields):
    answer = after(project, {"stdout": text}, **fields)
    return answer.specific.get("updatedToolOutput", {"stdout": text})["stdout"]


def test_only_the_secret_changes_and_nothing_stores_it(shop):
    response = {"stdout": f"é {KEY}\r\n{KEY}", "stderr": TOKEN, "interrupted": False}
    answer = after(shop, response)
    assert answer.specific["updatedToolOutput"] == {
        "stdout": "é [masked:API_KEY]\r\n[masked:API_KEY]",
        "stderr": "[masked:github-token]",
        "interrupted": False,
    }
    assert shop.log()[-1]["recipes"][-1]["masked"] == 2
    assert KEY.encode() not in b"".join(shop.snapshot(shop.state).values())
    assert after(shop, {"stdout": "3000 true https://localhost API_KEY=$API_KEY"}).silent


def test_a_short_word_is_masked_only_beside_its_name(shop):
    assert shown(shop, "DB_PASS=swordfish, a swordfish") == "DB_PASS=[masked:DB_PASS], a swordfish"


@pytest.mark.parametrize("name", ["SHOP_TOKEN", "SECRET_KEY_BASE", "AZURE_PAT"])
def test_a_variable_that_only_the_shell_has(shop, name):
    assert shown(shop, f"{name}={OTHER}") == f"{name}=[masked:{name}]"
    text = f"{name}={OTHER}\nCACHE_KEY={OTHER}"
    assert shown(shop, text) == f"{name}=[masked:{name}]\nCACHE_KEY={OTHER}"


def test_every_format_is_masked_and_the_lines_keep_their_numbers(shop):
    text = "\n".join(samples().values())
    masked = shown(shop, text)
    assert masked.count("\n") == text.count("\n")
    for kind, sample in samples().items():
        assert f"[masked:{kind}]" in masked
        assert sample.partition("@")[0].partition("\n-----END")[0][-12:] not in masked


def test_the_agents_own_settings(shop):
    server = {"command": "npx", "args": ["shop", "--api-key", OTHER]}
    history = {"projects": {"/a": {"history": ["token: hello-world"], "mcpServers": {"s": server}}}}
    settings = {"env": {"SENTRY_TOKEN": "plum-Orchard-41"}}
    shop.write({shop.home / ".claude.json": history, shop.home / ".claude/settings.json": settings})
    text = f"{OTHER} plum-Orchard-41 hello-world"
    assert shown(shop, text) == "[masked:api-key] [masked:SENTRY_TOKEN] hello-world"


def test_a_secret_file_that_appears_or_changes_later(shop):
    shop.write({"a/b/c/app.py": ""})
    for folder in ("", "a", "a/b", "a/b/c"):
        os.utime(shop.root / folder, (1, 1))
    assert shown(shop, OTHER) == OTHER
    shop.write({"a/b/c/.env.local": f"\ufeffONE={OTHER}\r\n"})
    assert shown(shop, OTHER) == "[masked:ONE]"
    shop.write({"a/b/c/.env.local": f"TWO={OTHER}\n"})
    assert shown(shop, OTHER) == "[masked:TWO]"


def test_examples_fixtures_and_pipes_are_no_sources(shop):
    shop.write({".env.example": f"A_KEY={OTHER}", "tests/fixtures/.env": f"A_KEY={OTHER}"})
    os.mkfifo(shop.root / ".env.local")
    assert shown(shop, OTHER) == OTHER


@pytest.mark.parametrize(("before", "behind"), ["/+", "--"], ids=["base64", "base64url"])
def test_an_image_is_left_whole(shop, before, behind):
    data = "A" * 600 + before + samples()["aws-key-id"] + behind + "A"
    assert after(shop, {"file": {"base64": data}}, "Read", {"file_path": "a.png"}).silent


@pytest.mark.parametrize(
    "data", ["PORT=1\n" * 100 + f"API_KEY={KEY}\n", '{"a":1},' * 100 + f'{{"k":"{KEY}"}}']
)
def test_long_text_without_spaces_is_not_taken_for_an_image(shop, data):
    answer = after(shop, {"data": data})
    assert answer.specific["updatedToolOutput"] == {"data": data.replace(KEY, "[masked:API_KEY]")}


def test_many_blank_lines_in_a_data_field_do_not_stall_the_masking(shop):
    lines = "\n" * 300_000
    answer = after(shop, {"data": f"{lines}key: {KEY}"})
    assert answer.specific["updatedToolOutput"] == {"data": f"{lines}key: [masked:API_KEY]"}


def test_options(shop):
    shop.configure(mask={"show": ["API_KEY", "github-token"], "exclude": ["keys/"]})
    assert after(shop, {"stdout": f"{KEY} {TOKEN}"}).silent
    response = {"file": {"content": samples()["private-key"]}}
    assert after(shop, response, "Read", {"file_path": "keys/test"}).silent
    assert not after(shop, response, "Read", {"file_path": "other"}).silent


def test_the_user_hears_once_of_a_secret_in_a_failed_command(shop):
    fields = {
        "tool_name": "Bash",
        "tool_input": {"command": "make"},
        "error": f"Exit code 2\n{KEY}",
    }
    answer = shop.fire("PostToolUseFailure", **fields)
    assert "API_KEY" in answer.message
    assert KEY not in answer.stdout
    assert shop.fire("PostToolUseFailure", **fields).silent


def test_what_another_recipe_tells_the_model_is_masked(project):
    project.install("mask", "rewrite").write({".env": f"API_KEY={KEY}\n"})
    project.configure(rewrite={"rules": [{"command": "deploy", "add_args": [KEY]}]})
    answer = project.tool("Bash", command="deploy")
    assert "[masked:API_KEY]" in answer.context
    assert KEY in json.dumps(answer.specific["updatedInput"])


def test_a_mask_is_never_written_in_place_of_the_value(shop):
    def write(name, content="[masked:API_KEY]"):
        return shop.write({"key.py": KEY}).tool("Write", file_path=name, content=content)

    assert write("key.py").decision == "deny"
    assert write("notes.md").silent
    shown(shop, KEY)
    assert write("copy.py").decision == "deny"
    assert shop.tool("Bash", command="echo 'A=[masked:API_KEY]' > .env").decision == "deny"
    shop.write({"notes.md": "[masked:API_KEY]"})
    assert write("notes.md", "[masked:API_KEY] and [masked:other]").silent
