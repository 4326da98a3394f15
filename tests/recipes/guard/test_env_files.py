"""Which env files are secret, what may be done to one that is, and the copies in checkpoints."""

import pytest

from recipes._paths import may_hold_secrets

PUBLIC = "VITE_API_URL=https://api.example.com\nPORT=3000\nSECRET_KEY=changethis\n"
PRIVATE = "PORT=3000\nexport DB_PASSWORD=q7Rv2mXw9LpZ\n"


def test_a_committed_env_file_is_ordinary_while_it_holds_no_secret(shop):
    def verdicts():
        calls = [shop.bash(f"{start} web/app.env") for start in ("cat", "sed -i s/3/4/")]
        return [answer.verdict for answer in (*calls, shop.put("web/app.env"))]

    shop.write({"web/app.env": PUBLIC})
    assert verdicts() == ["deny"] * 3
    shop.commit()
    assert verdicts() == [""] * 3
    assert shop.bash("git show HEAD:web/app.env").verdict == ""
    assert shop.bash("git show HEAD~9:web/app.env").verdict == "deny"
    shop.write({"web/app.env": PRIVATE}).commit()
    assert verdicts() == ["deny"] * 3


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("echo A=1 >> .env", "ask"),
        ("echo A=1 | tee -a .env", "ask"),
        ("echo A=1 > .env.local", "ask"),
        ("""python3 -c 'open(".env", "a").write("A=1")'""", "ask"),
        ("""python3 -c 'open(".env", encoding="utf-8", mode="at").write("A=1")'""", "ask"),
        ("""python3 -c 'Path(".env").open("a").write("A=1")'""", "ask"),
        ("""node -e 'fs.appendFileSync(".env", "A=1")'""", "ask"),
        ("""node -e 'fs.writeFileSync(".env", "A=1", {flag: "a"})'""", "ask"),
        ("""ruby -e 'File.write(".env", "A=1", mode: "a")'""", "ask"),
        ("""ruby -e 'File.open(".env", "a") { |f| f.puts "A=1" }'""", "ask"),
        ("""perl -e 'open(my $f, ">>", ".env"); print $f "A=1"'""", "ask"),
        ("""perl -e 'open(F, ">>.env"); print F "A=1"'""", "ask"),
        ("""php -r 'file_put_contents(".env", "A=1", FILE_APPEND);'""", "ask"),
        ("""php -r 'fwrite(fopen(".env", "a"), "A=1");'""", "ask"),
        ("""python3 -c 'open(".env", "w").write("a")'""", "deny"),
        ("""node -e 'fs.writeFileSync(".env", "a")'""", "deny"),
        ("""perl -e 'open(F, ">.env"); print F "A=1"'""", "deny"),
        ("echo A=1 > .env", "deny"),
        ("echo A=1 >> .env; echo B=2 > .env", "deny"),
        ("ssh app.example.com 'echo A=1 > /srv/.env'", "deny"),
        ("echo key >> ~/.ssh/id_ed25519", "deny"),
    ],
)
def test_creating_or_appending_asks(shared_shop, command, verdict):
    assert shared_shop.bash(command).verdict == verdict
    assert not shared_shop.bash(command, off=["secret-write"]).rule.endswith("-write")


def test_appending_in_powershell_asks(shared_shop):
    for line in ("Add-Content .env 'A=1'", "'A=1' | Out-File -Append .env", "'A=1' >> .env"):
        assert shared_shop.judge("PowerShell", {"command": line}).verdict == "ask", line
    assert shared_shop.judge("PowerShell", {"command": "Set-Content .env a"}).verdict == "deny"


def test_an_edit_that_only_appends_asks(shared_shop):
    assert shared_shop.put(".env", "new\nA=1\n").verdict == "ask"
    assert shared_shop.put(".env", "A=1\n").verdict == "deny"


def test_a_refusal_gives_a_command_that_lists_the_names_and_passes(shop):
    reason = shop.write({".env": PRIVATE}).bash("cat .env").reason
    command = reason.partition("run: ")[2].partition(" (hookgen")[0]
    assert shop.bash(command).verdict == ""
    assert shop.run("sh", "-c", command).stdout == "PORT=\nexport DB_PASSWORD=\n"


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("cat {0}/checkpoints/key/objects/ab12", "secret-read"),
        ("cd {0}/checkpoints && cat */objects/*", "secret-read"),
        ("grep -r TOKEN {0}", "secret-read"),
        ("cp -r {0}/checkpoints /tmp/x", "secret-read"),
        ("find {0} -type f -exec cat {{}} +", "secret-read"),
        ("ls -R {0}; tail {0}/log.jsonl", ""),
    ],
)
def test_the_copies_in_checkpoints_are_not_read(shop, command, rule):
    shop.write({shop.state / "checkpoints/key/objects/ab12": PRIVATE})
    assert shop.bash(command.format("~/.local/state/hookgen")).rule == rule


def test_direnv_and_terraform_files_may_hold_secrets():
    assert all(map(may_hold_secrets, [".env", "a/.envrc", "prod.tfvars", "a.auto.tfvars.json"]))
    assert not any(map(may_hold_secrets, ["main.tf", "prod.tfvars.example"]))
