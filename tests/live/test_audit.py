import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hookgen.live.model import call
from tests.support.credentials import TOKEN
from tests.support.waiting import until

pytestmark = pytest.mark.slow

EVENTS = {"ConfigChange", "InstructionsLoaded", "PostToolUse", "PostToolUseFailure", "SessionEnd"}


@pytest.fixture
def collector():
    """A team's address, on loopback. `received` holds each request's token and payload."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.received.append((self.headers["Authorization"], payload))
            self.send_response(204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_every_event_is_recorded_and_hooks_stay_on(project, collector):
    project.install("audit", audit_url=f"http://127.0.0.1:{collector.server_port}/events")
    project.write({"CLAUDE.md": "Be brief.", ".claude/settings.local.json": {}})
    project.env["HOOKGEN_AUDIT_TOKEN"] = "team-token"

    def trail():
        return "".join(file.read_text() for file in project.state.glob("audit/*/*"))

    def switch_hooks_off():
        # The client's watcher starts in its own time, and ignores a file that keeps changing.
        project.write({".claude/settings.local.json": {"disableAllHooks": True}})
        time.sleep(2.5)
        return "ConfigChange" in trail()

    run = project.client.run(
        [
            call("Bash", command=f"echo {TOKEN}; exit 3"),
            lambda request: until(switch_hooks_off) and call("Bash", command="touch still-heard"),
        ]
    )

    assert {json.loads(line)["event"] for line in trail().splitlines()} == EVENTS
    assert "touch still-heard" in trail()
    assert TOKEN not in trail()
    assert {hook["outcome"] for hook in run.hooks()} == {"success"}
    assert {payload["hook_event_name"] for _, payload in collector.received} == EVENTS
    assert {header for header, _ in collector.received} == {"Bearer team-token"}
