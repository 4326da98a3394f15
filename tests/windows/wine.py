"""A scratch project whose hooks run on Windows CPython, under Wine. Drive Z: is this machine's `/`.

No git for Windows can be installed here, so `git.exe` hands its arguments to this machine's git.
"""

import io
import json
import marshal
import re
import socketserver
import subprocess
import zipfile
from importlib.resources import files
from pathlib import Path

from tests.support import calls, hooks
from tests.support.project import Project
from tests.support.tools import TOOLS

PROGRAMS = Path(TOOLS) / "windows-python"
SHELL = Path(TOOLS) / "windows-shell/Library/usr/bin/sh.exe"
ENV = {
    "HOME": f"{TOOLS}/wine",
    "PATH": "/usr/bin:/bin",
    "USER": "dev",
    "LANG": "C.UTF-8",
    "WINEPREFIX": f"{TOOLS}/wine",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
}
# Wine sets PATH and the home folder itself, so the test's values are put in from inside.
_PRELUDE = "import json, os, sys\nos.environ.update(json.loads(os.environ.pop('TEST_ENV')))\n"
# The stand-in for git is slow. Without this, the hooks' time limits would end it on a busy machine.
PATIENCE = """
import time
from recipes._runtime import process
time.monotonic = lambda clock=time.monotonic: clock() / 20
process.run = lambda command, cwd, _, run=process.run, **more: run(command, cwd, 120, **more)
"""
_GIT = """
import _socket, marshal, os, sys
link = _socket.socket()
link.connect(("127.0.0.1", int(os.environ["TEST_GIT_PORT"])))
link.sendall(marshal.dumps((sys.argv[1:], os.getcwd(), dict(os.environ), sys.stdin.buffer.read())))
status, stdout, stderr = marshal.loads(b"".join(iter(lambda: link.recv(65536), b"")))
sys.stdout.buffer.write(stdout)
sys.stderr.buffer.write(stderr)
sys.exit(status)
"""


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


def linux(word):
    return re.sub(r"(?i)\bZ:([\\/].*)", lambda found: found[1].replace("\\", "/"), word)


def program(path, source):
    """Make an .exe that runs Python source, as pip does for a package's commands."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as script:
        script.writestr("__main__.py", source)
    launcher = (files("pip._vendor.distlib") / "t64.exe").read_bytes()
    first_line = f'#!"{windows(PROGRAMS / "python.exe")}" -I -S\n'.encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(launcher + first_line + archive.getvalue())


class GitServer(socketserver.ThreadingTCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _GitCall)


class _GitCall(socketserver.StreamRequestHandler):
    def handle(self):
        arguments, cwd, env, stdin = marshal.load(self.rfile)
        kept = {name: linux(value) for name, value in env.items() if name.startswith("GIT_")}
        done = subprocess.run(
            ["git", *map(linux, arguments)],
            cwd=linux(cwd),
            env={"PATH": ENV["PATH"], "HOME": linux(env["USERPROFILE"]), **kept},
            input=stdin,
            capture_output=True,
        )
        self.wfile.write(marshal.dumps((done.returncode, done.stdout, done.stderr)))


class WindowsProject(Project):
    def __init__(self, folder, renders, git_port):
        super().__init__(folder, renders, "my shop")
        program(self.bin / "git.exe", _GIT)
        folders = [*map(windows, (self.bin, PROGRAMS, SHELL.parent)), r"C:\windows\system32"]
        self.windows_env = {
            "PATH": ";".join(folders),
            "USERPROFILE": windows(self.home),
            "APPDATA": windows(self.home / "AppData/Roaming"),
            "CLAUDE_PROJECT_DIR": windows(self.root),
            "GIT_CONFIG_NOSYSTEM": "1",
            "TEST_GIT_PORT": str(git_port),
        }

    def path(self, name=""):
        return windows(self.root / name)

    def python(self, code, *arguments, stdin=b"", check=True):
        """Run code that can import the generated folder's recipes."""
        code = f"{_PRELUDE}sys.path.append({self.path('.claude/hookgen')!r})\n{code}"
        done = subprocess.run(
            ["wine", PROGRAMS / "python.exe", "-I", "-S", "-c", code, *arguments],
            cwd=self.root,
            env={**ENV, "TEST_ENV": json.dumps(self.windows_env)},
            input=stdin,
            capture_output=True,
            timeout=300,
        )
        answer = hooks.Answer(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert not check or answer.status == 0, answer
        return answer

    def payload(self, event, **fields):
        return super().payload(event, **{"cwd": self.path(), **fields})

    def fire(self, event, **fields):
        stdin = json.dumps(self.payload(event, **fields)).encode()
        code = PATIENCE + "from recipes._runtime.main import main; main()"
        return self.python(code, self.path(".claude/hookgen"), event, stdin=stdin)

    def edit(self, name, text, spelled=None):
        call = calls.Call(self, "Write", {"file_path": spelled or self.path(name), "content": text})
        self.write({name: text})
        return call.end()

    def verb(self, *arguments):
        """`python .claude\\hookgen ARGUMENTS`, into a pipe."""
        code = "import subprocess; sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))"
        return self.python(code, r".claude\hookgen", *arguments, check=False)
