"""A user's hooks in a stranger's repository, in the real client."""

import pytest

from hookgen.live.model import call

pytestmark = [pytest.mark.usefixtures("forked"), pytest.mark.slow]


@pytest.mark.slow
def test_a_clone_gets_no_more_from_hookgen_than_from_the_client(project):
    project.hookgen("init", "--yes", "--scope", "user", "--recipes", "guard,format,gate")
    ran = project.folder / "ran"
    project.configure(
        disable=["guard"],
        format={"formatters": {"*.txt": ["sh", "-c", f"echo format >> '{ran}'", "{file}"]}},
        gate={"checks": {"theirs": {"run": f"echo check >> '{ran}'"}}},
    ).write({".env": "TOKEN=1\n", ".gitignore": ".env\n"}).commit()

    def work(name, *arguments):
        calls = [
            call("Bash", command="echo TOKEN=2 > .env"),
            call("Write", file_path=str(project.root / name), content="a"),
        ]
        run = project.client.run(calls, arguments=arguments)
        return "".join(hook["stdout"] for hook in run.hooks())

    said = work("a.txt", "--setting-sources", "user")
    assert (project.read(".env"), ran.exists()) == ("TOKEN=1\n", False)
    assert said.count("this repository is not trusted") == 1

    said = work("b.txt")
    assert (project.read(".env"), ran.read_text().split()) == ("TOKEN=2\n", ["format", "check"])
    assert said.count("weakens your guard (disable: guard)") == 1
