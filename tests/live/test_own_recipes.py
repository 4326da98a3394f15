import json

import pytest

from hookgen.live.model import call

pytestmark = [pytest.mark.usefixtures("forked"), pytest.mark.slow]


def test_a_shell_line_sends_claude_back_and_the_totals_count_it(project):
    project.install("guard").configure(guard={"protect": ["api/"]}).commit()
    line = "test -f done.txt || { echo 'Write done.txt first.' >&2; exit 2; }"
    project.hookgen("new", "finish", "--event", "Stop", "--type", "command", "--command", line)
    protected = call("Write", file_path=str(project.root / "api" / "a.txt"), content="a")

    run = project.client.run([protected, "Finished.", call("Bash", command="touch done.txt")])

    assert "Write done.txt first." in run.shown()
    totals = {
        row["recipe"]: row for row in json.loads(project.hookgen("log", "--stats", "--json").stdout)
    }
    assert (totals["finish"]["send_backs"], totals["finish"]["fixed"]) == (1, 1)
    assert totals["guard"]["rules"] == [{"rule": "protected-path", "stops": 1, "allowed": 0}]
