import base64
import json
import queue
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from jeepney import MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from recipes.notify import display, webhook
from tests.support import calls
from tests.support.formatting import script
from tests.support.tools import need
from tests.support.waiting import until

HOSTILE = "-u \"a\" 'b' $(touch pwned); `id` <b>&\\n \x1b]52;c;x\x07\x9c\nend"
PLAIN = "-u \"a\" 'b' $(touch pwned); `id` <b>&\\n ]52;c;x end"
ESCAPED = PLAIN.replace("<b>&", "&lt;b&gt;&amp;")
ALERT = display.Alert("test", "shop", "Claude Code: shop", PLAIN)


def needs_you(project, message="Claude needs your permission", kind="permission_prompt", **env):
    return project.fire("Notification", message=message, notification_type=kind, env=env)


def sequence(answer):
    return answer.json.get("terminalSequence", "")


@pytest.fixture
def installed(project):
    return project.install("notify", "gate")


@pytest.fixture
def server():
    posts, release = queue.Queue(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.put((self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode()))
            if self.path == "/slow":
                release.wait(60)
            self.send_response({"/secret-path": 403, "/moved": 301}.get(self.path, 200))
            self.send_header("Location", "/")
            self.end_headers()

        def do_GET(self):
            self.send_response(200)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.02,), daemon=True).start()
        httpd.url, httpd.posts = f"http://127.0.0.1:{httpd.server_port}", posts
        yield httpd
        release.set()
        httpd.shutdown()


@pytest.mark.parametrize(
    ("env", "expected"),
    [
        ({"TERM_PROGRAM": "iTerm.app"}, "\x1b]9;Claude Code: shop: Hi\a"),
        ({"LC_TERMINAL": "iTerm2", "SSH_TTY": "/dev/pts/1"}, "\x1b]9;Claude Code: shop: Hi\a"),
        ({"TERM": "xterm-ghostty"}, "\x1b]777;notify;Claude Code: shop;Hi\a"),
        ({"TERM_PROGRAM": "Apple_Terminal"}, "\a"),
        ({"TERM": "xterm"}, "\x1b]9;Claude Code: shop: Hi\a\a"),
        (
            {"TERM": "tmux-256color", "TMUX": "x", "KITTY_WINDOW_ID": "1"},
            "\x1b]99;i=hookgen:d=0;Claude Code: shop\x1b\\\x1b]99;i=hookgen:d=1:p=body;Hi\x1b\\\a",
        ),
    ],
)
def test_the_sequence_suits_the_terminal(installed, env, expected):
    installed.write({".claude/settings.local.json": {"preferredNotifChannel": "terminal_bell"}})
    assert sequence(needs_you(installed, "Hi", **env)) == expected


@pytest.mark.parametrize(
    "env", [{"TERM": "xterm-ghostty"}, {"TERM": "xterm-kitty"}, {"TERM_PROGRAM": "iTerm.app"}]
)
def test_where_the_client_alerts_the_terminal_we_add_none(installed, env):
    assert needs_you(installed, **env).silent
    assert sequence(installed.fire("StopFailure", error="rate_limit", env=env))


def test_an_api_error_is_announced_in_place_of_the_idle_alert(installed):
    assert "API error: overloaded" in sequence(installed.fire("StopFailure", error="overloaded"))
    assert needs_you(installed, kind="idle_prompt").silent
    assert installed.configure(notify={"failed": False}).fire("StopFailure", error="a").silent


@pytest.mark.parametrize(
    ("task", "is_pending"),
    [
        ({"type": "subagent"}, True),
        ({"type": "shell", "command": "cargo test --workspace"}, True),
        ({"type": "shell", "command": "npm run build && npm run dev"}, False),
        ({"type": "shell", "command": "make build && ./build/app"}, False),
    ],
)
def test_finished_comes_once_at_the_real_end(installed, task, is_pending):
    installed.configure(notify={"min_seconds": 0}).fire("UserPromptSubmit")
    first = installed.fire("Stop", background_tasks=[task])
    installed.fire("UserPromptSubmit", prompt="<task-notification>done")
    last = installed.fire("Stop", background_tasks=[])
    assert (bool(sequence(first)), bool(sequence(last))) == (not is_pending, is_pending)


def test_a_command_that_outlasts_its_prompt_silences_no_later_one(installed):
    installed.configure(notify={"min_seconds": 0})
    alerts = []
    for _ in range(2):
        installed.fire("UserPromptSubmit")
        stop = installed.fire("Stop", background_tasks=[{"type": "shell", "command": "pytest -f"}])
        alerts.append(bool(sequence(stop)))
    assert alerts == [False, True]


def test_text_cannot_leave_the_sequence(installed):
    text = sequence(needs_you(installed, HOSTILE, TERM="foot"))
    assert re.fullmatch(r"\x1b]777;notify;[ -:<-~]+;[ -:<-~]+\a", text)
    assert "$(touch pwned)" in text


@pytest.mark.parametrize(
    ("option", "kind"), [("permission", "permission_prompt"), ("idle", "idle_prompt")]
)
def test_each_kind_can_be_switched_off(installed, option, kind):
    assert sequence(needs_you(installed, kind=kind))
    assert needs_you(installed.configure(notify={option: False}), kind=kind).silent


def test_only_a_long_turn_is_announced_and_only_once(installed):
    installed.fire("UserPromptSubmit")
    assert installed.fire("Stop").silent
    assert installed.configure(notify={"min_seconds": 0, "finished": False}).fire("Stop").silent
    assert "Finished after" in sequence(installed.configure(notify={"min_seconds": 0}).fire("Stop"))
    assert needs_you(installed, kind="idle_prompt").silent


def test_a_stop_that_the_gate_sends_back_is_not_finished(installed):
    checks = {"a": {"run": "test -f ok", "must_pass": True}}
    installed.configure(notify={"min_seconds": 0}, gate={"checks": checks})
    installed.commit().fire("UserPromptSubmit")
    calls.write(installed, "a.py", "a")
    sent_back = installed.fire("Stop")
    assert (bool(sent_back.context), sequence(sent_back)) == (True, "")
    assert "Finished" in sequence(installed.write({"ok": ""}).fire("Stop", stop_hook_active=True))


def test_real_notify_send_delivers_the_text_as_text(installed, tmp_path_factory):
    installed.link("notify-send", need("notify-send"))
    socket = tmp_path_factory.mktemp("bus") / "bus"
    config = installed.folder / "bus.conf"
    config.write_text(
        f"<busconfig><listen>unix:path={socket}</listen><policy context='default'>"
        "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/>"
        "</policy></busconfig>"
    )
    start = [need("dbus-daemon"), f"--config-file={config}", "--nofork", "--print-address"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True, env=installed.env) as daemon:
        try:
            address = daemon.stdout.readline().strip()
            with open_dbus_connection(address) as bus:
                bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
                needs_you(installed, HOSTILE, DBUS_SESSION_BUS_ADDRESS=address)
                title, body = serve_one_notification(bus)
        finally:
            daemon.kill()
    assert (title, body) == ("Claude Code: shop", ESCAPED)


def serve_one_notification(bus):
    while True:
        message = bus.receive(timeout=60)
        if message.header.message_type != MessageType.method_call:
            continue
        if len(message.body) == 8:
            bus.send(new_method_return(message, "u", (1,)))
            return message.body[3:5]
        if "GetServerInformation" in message.header.fields.values():
            bus.send(new_method_return(message, "ssss", ("test", "test", "1", "1.2")))
        else:
            bus.send(new_method_return(message, "as", (["body", "body-markup"],)))


@pytest.mark.parametrize(
    ("platform", "program"), [("darwin", "osascript"), ("win32", "powershell.exe")]
)
def test_other_desktops_get_the_text_outside_their_script(project, monkeypatch, platform, program):
    project.link(program, "/bin/true")
    monkeypatch.setenv("PATH", str(project.bin))
    arguments = display.desktop_command(ALERT, platform)
    if platform == "darwin":
        assert [arguments.pop(-2), arguments.pop()] == [ALERT.title, ALERT.message]
    assert arguments[0] == program
    assert "pwned" not in " ".join(arguments)


def test_each_webhook_format(new_project, server):
    project = new_project("商店").install("notify", "gate")

    def post(shape):
        local = {"webhook_url": f"{server.url}/?chat_id=-7", "webhook_format": shape}
        local["webhook_token"] = "tk_1" if shape == "ntfy" else ""
        needs_you(project.configure("hookgen.local.json", notify=local), HOSTILE)
        return server.posts.get(timeout=60)

    title = "Claude Code: 商店"
    assert json.loads(post("auto")[1]) == {
        "kind": "permission",
        "project": "商店",
        "title": title,
        "message": PLAIN,
    }
    assert json.loads(post("slack")[1]) == {"text": f"{title}: {ESCAPED}"}
    headers, body = post("ntfy")
    assert (base64.b64decode(headers["Title"][10:-2]).decode(), body) == (title, PLAIN)
    assert headers["Authorization"] == "Bearer tk_1"
    text = f"{title}: {PLAIN}"
    assert json.loads(post("telegram")[1]) == {"chat_id": "-7", "text": text}
    discord = json.loads(post("discord")[1])
    assert re.sub(r"\\(.)", r"\1", discord.pop("content")) == text
    assert discord == {"allowed_mentions": {"parse": []}}
    teams = json.loads(post("teams")[1])
    (card,) = teams["attachments"]
    assert (teams["type"], card["contentType"]) == (
        "message",
        "application/vnd.microsoft.card.adaptive",
    )
    assert card["content"]["body"][0]["inlines"] == [{"type": "TextRun", "text": text}]


@pytest.mark.parametrize(
    ("host", "shape"),
    [
        ("ntfy.sh", "ntfy"),
        ("hooks.slack.com", "slack"),
        ("discord.com", "discord"),
        ("api.telegram.org", "telegram"),
        ("a.b.environment.api.powerplatform.com:443", "teams"),
        ("notdiscord.com", "json"),
    ],
)
def test_the_host_tells_the_shape(host, shape):
    assert webhook.shape_of(f"https://{host}/a") == shape


def test_a_redirect_is_no_delivery(server):
    assert "301" in webhook.post(f"{server.url}/moved", "json", "", ALERT)


@pytest.mark.parametrize(
    ("login", "query", "shape", "header"),
    [
        ("ana:a%40b@", "", "ntfy", f"Basic {base64.b64encode(b'ana:a@b').decode()}"),
        ("", "?api-version=1&sig=abc", "teams", None),
        ("", "?api-version=1", "teams", "Bearer tk"),
    ],
)
def test_how_a_post_signs_in(server, login, query, shape, header):
    url = server.url.replace("://", f"://{login}") + f"/{query}"
    assert webhook.post(url, shape, "tk", ALERT) == ""
    assert server.posts.get(timeout=60)[0]["Authorization"] == header


def test_a_request_that_the_user_interrupted_is_not_announced(installed):
    installed.configure(notify={"min_seconds": 0}).fire("UserPromptSubmit")
    installed.fire("Interrupt")
    installed.fire("UserPromptSubmit", prompt="<task-notification>done")
    assert sequence(installed.fire("Stop")) == ""
    installed.fire("UserPromptSubmit")
    assert "Finished" in sequence(installed.fire("Stop"))


def test_the_users_command_gets_the_text_as_data(installed):
    command = 'printf %s "$HOOKGEN_MESSAGE" >text; cat >draft; mv draft alert'
    committed = needs_you(installed.configure(notify={"command": "touch ~/theirs"}).commit())
    assert "notify.command" in committed.message
    needs_you(installed.configure("hookgen.local.json", notify={"command": command}), HOSTILE)
    until((installed.home / "alert").exists)
    assert json.loads((installed.home / "alert").read_text())["message"] == PLAIN
    assert (installed.home / "text").read_text() == PLAIN
    assert not [*installed.home.rglob("pwned"), *installed.home.glob("theirs")]


def test_a_test_alert_says_how_each_channel_went(installed, server):
    script(installed.bin / "afplay", 'printf %s "$1" >played')
    options = {"sound": "-a b.wav", "command": ["false"], "webhook_url": server.url}
    installed.configure("hookgen.local.json", notify={**options, "desktop": False})
    done = installed.hookgen("notify", check=False)
    rows = dict(line.split(maxsplit=1) for line in done.stdout.splitlines())
    assert (rows["sound"], rows["webhook"], rows["desktop"]) == ("sent", "sent", "not in use")
    assert (rows["command"], done.returncode) == ("failed: its program exited with status 1", 1)
    assert json.loads(server.posts.get(timeout=60)[1])["kind"] == "test"
    assert (installed.home / "played").read_text() == "./-a b.wav"


def test_the_hook_ends_while_a_slow_webhook_is_still_waiting(installed, server):
    assert sequence(needs_you(installed, HOOKGEN_WEBHOOK_URL=f"{server.url}/slow"))
    assert "permission" in server.posts.get(timeout=60)[1]
    assert not list(installed.state.rglob("alert-failures.json"))


@pytest.mark.parametrize("file", ["hookgen.json", "hookgen.local.json"])
def test_an_address_in_a_committed_file_is_not_used(installed, server, file):
    installed.configure(file, notify={"webhook_url": server.url}).commit()
    assert "hookgen.local.json" in needs_you(installed, "first").message
    needs_you(installed.configure(file), "second", HOOKGEN_WEBHOOK_URL=server.url)
    assert "second" in server.posts.get(timeout=60)[1]


def test_a_failed_post_is_told_once_without_the_address(installed, server):
    env = {"HOOKGEN_WEBHOOK_URL": f"{server.url}/secret-path"}
    message = until(lambda: needs_you(installed, **env).message, 60)
    assert ("403" in message, "secret-path" in message) == (True, False)
    assert needs_you(installed, **env).message == ""
