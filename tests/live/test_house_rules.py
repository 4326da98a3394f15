import json
import sys

import pytest

from hookgen.live.model import call
from tests.support import mcp_server
from tests.support.mentions import NOT_READ, READ

LOGGER = {"paths": ["src/"], "content": r"console\.log\(", "reason": "Use the logger."}
CENTS = {"paths": ["billing/"], "decision": "warn", "reason": "Prices are kept in cents."}
NO_TASKS = {"tool": "Cron*", "reason": "Nothing is scheduled from here."}


@pytest.mark.slow
def test_house_rules_act_in_the_client(project):
    project.install("guard").configure(guard={"rules": [LOGGER, CENTS, NO_TASKS]})
    project.write({"src/old.js": "console.log(0)\n"}).commit()
    turns = [
        call("Write", file_path=str(project.root / "src/a.js"), content="console.log(1)\n"),
        call("Write", file_path=str(project.root / "billing/a.py"), content="price = 1\n"),
        call("CronList"),
        call("Bash", command="echo 'console.log(2)' >> src/old.js"),
        "done",
        call("Bash", command="sed -i s/console.log.2./log\\(2\\)/ src/old.js"),
        "fixed",
    ]

    transcript = project.client.run(turns)

    assert not (project.root / "src/a.js").exists()
    assert LOGGER["reason"] in transcript.shown(1)
    assert project.read("billing/a.py") == "price = 1\n"
    assert CENTS["reason"] in transcript.shown(2)
    assert NO_TASKS["reason"] in transcript.shown(3)
    assert "src/old.js:2" in transcript.shown(5)
    assert len(transcript.requests) == len(turns)


@pytest.mark.slow
def test_a_mentioned_secret_reaches_the_model_only_when_the_user_insists(project):
    project.install("guard").write({".env": "TOKEN=hush-hush\n"})

    held = project.client.run([], "look at @.env")
    assert held.requests == []
    assert "#send-anyway" in json.dumps(held.events)

    assert "hush-hush" in json.dumps(project.client.run([], "look at @.env #send-anyway").requests)


@pytest.mark.slow
def test_the_client_reads_the_mentions_that_the_guard_looks_for(project):
    forms = {f"file{number}.txt": form for number, form in enumerate([*READ, *NOT_READ])}
    project.write({"src/a": "", **{name: f"inside-{name}\n" for name in forms}})
    prompt = " and ".join(form.format(name) for name, form in forms.items())
    sent = json.dumps(project.client.run([], prompt).requests)
    assert [form for name, form in forms.items() if f"inside-{name}" in sent] == READ


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "questions", "text"), [("allow", 1, "2\n"), ("deny", 2, "0\n")])
def test_only_a_yes_to_a_protected_file_is_remembered(project, answer, questions, text):
    project.install("guard").configure(guard={"protect": ["db/"]}).write({"db/a.sql": "0\n"})
    user = {
        "command": sys.executable,
        "args": [mcp_server.__file__, "asked.txt", "decide"],
        "env": {"ANSWER": json.dumps({"behavior": answer, "message": "No."})},
    }
    arguments = ["--mcp-config", json.dumps({"mcpServers": {"user": user}})]
    arguments += ["--permission-prompt-tool", "mcp__user__decide"]
    turns = [call("Bash", command=f"echo {number} > db/a.sql") for number in (1, 2)]

    project.client.run([*turns, "done"], arguments=arguments)

    assert (project.read("asked.txt").count("decide"), project.read("db/a.sql")) == (
        questions,
        text,
    )


@pytest.mark.slow
@pytest.mark.parametrize("decision", ["deny", "ask"])
def test_a_skills_inline_command_meets_the_rules(project, decision):
    skill = "---\ndescription: Make a file\nallowed-tools: Bash\n---\n!`touch made.txt`\n"
    project.install("guard").write({".claude/skills/make/SKILL.md": skill})
    project.configure(guard={"rules": [{"command": "touch", "decision": decision}]})
    project.client.run(["done"], "/make")
    assert not (project.root / "made.txt").exists()
    project.configure().client.run(["done"], "/make")
    assert (project.root / "made.txt").exists()
