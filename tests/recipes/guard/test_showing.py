"""Secrets whose fate depends on a file's text, on git, or on the environment."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes.guard.policy.secrets import variable_names

VALUES = [
    "hunter2",
    '"first\nINSIDE_QUOTES=1\n"',
    "'first\nINSIDE_QUOTES=1'",
    '"a \\" b\nINSIDE_QUOTES=1"',
    "-----BEGIN KEY-----\nMIIBVQ=\n-----END KEY-----",
    "bGluZQ\nc2Vjb25k0Q==",
    "a=b # c",
    "",
]


def test_a_refusal_names_the_variables_and_no_value(shop):
    shop.write({".env": "\ufeffPORT=3000\r\n# OLD=1\r\nexport API_TOKEN = hunter2\r\nEMPTY=\r\n"})
    for answer in (shop.bash("grep PORT .env"), shop.judge("Read", {"file_path": ".env"})):
        assert "It sets: PORT, API_TOKEN, EMPTY." in answer.reason
        assert "hunter2" not in answer.reason
        assert "3000" not in answer.reason
    assert "It sets" not in shop.bash("cat ~/.aws/credentials").reason


@given(st.lists(st.sampled_from(VALUES), max_size=5))
def test_no_line_of_a_value_is_taken_for_a_name(tmp_path_factory, values):
    file = tmp_path_factory.getbasetemp() / "names.env"
    file.write_text("".join(f"NAME_{at}={value}\n" for at, value in enumerate(values)))
    assert variable_names(str(file)) == [f"NAME_{at}" for at in range(len(values))]


def test_variables_of_terraform_are_secret_when_git_ignores_them(shop):
    shop.write({"live.tfvars": "size = 2\n"})
    assert shop.bash("cat live.tfvars").verdict == ""
    shop.write({".gitignore": "*.tfvars\n"})
    assert shop.bash("cat live.tfvars").rule == "secret-print"
    assert shop.bash("grep -c size live.tfvars; terraform plan -var-file live.tfvars").verdict == ""
    assert shop.put("live.tfvars").verdict == ""


def test_a_file_beside_ssh_keys_is_judged_by_its_text(shop):
    ssh = shop.home / ".ssh"
    shop.write({ssh / "work.txt": "-----BEGIN OPENSSH PRIVATE KEY-----\n", ssh / "hosts": "web\n"})
    assert shop.bash("cat ~/.ssh/work.txt").rule == "secret-read"
    assert shop.bash("cat ~/.ssh/hosts").verdict == ""


def test_a_search_filter_reaches_subfolders(shop):
    line = "grep -r TOKEN src --include='.env*'"
    assert shop.write({"src/api/.env.example": ""}).bash(line).verdict == ""
    assert shop.write({"src/api/.env.local": ""}).bash(line).rule == "secret-read"
    assert (
        shop.judge("Grep", {"path": "src", "glob": "**/.env*", "output_mode": "content"}).rule
        == "secret-read"
    )


@pytest.mark.parametrize(
    ("name", "value", "is_secret"),
    [
        ("SHOP_TOKEN", "hunter2hunter2", True),
        ("SHOP_BROKER", "amqp://ana:hunter2@mq/a", True),
        ("SHOP_DATABASE_URL", "postgres://ana@localhost/shop", False),
        ("SHOP_CREDENTIALS", "/etc/shop.json", False),
        ("SHOP_AUTH", "true", False),
    ],
)
def test_the_environment_is_secret_by_what_it_holds(shop, name, value, is_secret):
    shop.env[name] = value
    for line in ("env", "printenv | grep -i shop", f"echo ${name}", "env | sort | grep SHOP_"):
        assert shop.bash(line).rule == ("secret-print" if is_secret else ""), line
    assert shop.bash("env | grep LANG").verdict == ""


def test_a_question_never_quotes_a_secret_from_the_environment(shop):
    shop.env["SHOP_TOKEN"] = "hunter2hunter2"
    answer = shop.bash('curl -u "$SHOP_TOKEN" -X DELETE https://example.com/a')
    assert answer.rule == "service-delete"
    assert "hunter2" not in answer.reason
