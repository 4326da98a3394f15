"""A scratch repository with a scratch HOME and an environment built from nothing."""

import importlib.util
import json
import os
import shutil
import subprocess
import uuid
from pathlib import Path

from hookgen.bundle import packed
from hookgen.install import installation, targets
from hookgen.install.answers import Answers
from tests.support import clients, hooks
from tests.support.template import BIN, HOOK_PYTHON

CLAUDE = Path(importlib.util.find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"


class Project:
    def __init__(self, folder, renders, name="shop", git=True):
        self.folder = folder
        self.renders = renders
        self.home = folder / "home"
        self.root = self.home / "code" / name
        self.bin = folder / "bin"
        self.session = str(uuid.uuid4())
        self.prompt_id = str(uuid.uuid4())
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(self.bin), "/usr/bin", "/bin"]),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        if renders:
            # Shared, so that each test does not compile the recipes again.
            self.env["XDG_CACHE_HOME"] = str(renders.folder / "cache")
        self.root.mkdir(parents=True)
        if not self.bin.exists():
            self.bin.mkdir()
            self.link("python3", HOOK_PYTHON)
            identity = "[user]\nname = Dev\nemail = dev@example.com\n"
            (self.home / ".gitconfig").write_text(identity)
        if git:
            self.git("init", "-b", "main")

    def link(self, name, target=None):
        """Put a program on this project's PATH; by default one from the test environment."""
        (self.bin / name).symlink_to(target or BIN / name)

    def write(self, files):
        """Write {path: text, bytes or a JSON value}, relative to the root."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not isinstance(content, str | bytes):
                content = json.dumps(content, indent=2) + "\n"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return (self.root / name).read_text()

    def json(self, name):
        return json.loads((self.root / name).read_bytes())

    def run(self, *argv, cwd=".", env=None, stdin="", check=True):
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=self.root / cwd,
            env={**self.env, **(env or {})},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def git(self, *arguments, **options):
        return self.run("git", *arguments, **options).stdout

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-qm", message)
        return self

    def hookgen(self, *arguments, **options):
        return self.run(BIN / "hookgen", *arguments, **options)

    def install(self, *recipes, **answers):
        """The files and settings of `hookgen init`, with no detection, from a shared render."""
        if recipes:
            answers["recipes"] = list(recipes)
        shutil.copytree(self.renders.of(answers), self.root, dirs_exist_ok=True)
        hooks_file = self.json(".claude/hookgen/hooks/hooks.json")
        for target in targets.of(installation.at("project", self.root), Answers(**answers)):
            self.write({target.name: {"hooks": target.wanted(hooks_file)}})
        return self

    def bundled(self, name, folder=".claude/hookgen"):
        """The text of a file in the bundle, such as recipes/guard/cli.py, or None."""
        content = packed.sections((self.root / folder / packed.NAME).read_bytes()).get(name)
        return None if content is None else content.decode()

    def rebundle(self, name, text, folder=".claude/hookgen"):
        """Replace a file in the bundle or, for None, take it out."""
        path, head = self.root / folder / packed.NAME, f"\n#### FILE {name}\n"
        old = head + self.bundled(name, folder)
        path.write_text(path.read_text().replace(old, "" if text is None else head + text, 1))
        return self

    def configure(self, file="hookgen.json", **config):
        return self.write({f".claude/{file}": config})

    def payload(self, event, **fields):
        if event == "UserPromptSubmit":
            self.prompt_id = str(uuid.uuid4())
            fields.setdefault("prompt", "go")
        if event in ("Stop", "SubagentStop"):
            fields.setdefault("stop_hook_active", False)
        common = {"session_id": self.session, "prompt_id": self.prompt_id, "cwd": str(self.root)}
        return {**common, "hook_event_name": event, **fields}

    def fire(self, event, *, env=None, raw=None, alone=False, **fields):
        """Send an event to its shared handler or, with `alone`, to one with its own process."""
        payload = self.payload(event, **fields)
        settings = self.json(".claude/settings.json")
        found = hooks.handlers_for(settings, event, payload)
        handler = next((one for one in found if ("--only" in str(one)) == alone), None)
        if handler is None:
            return hooks.Answer()
        stdin = json.dumps(payload).encode() if raw is None else raw
        env = {**self.env, "CLAUDE_PROJECT_DIR": str(self.root), **(env or {})}
        return hooks.start(handler, stdin, self.root, env)

    def tool(self, name, event="PreToolUse", **tool_input):
        return self.fire(event, tool_name=name, tool_input=tool_input)

    @property
    def state(self):
        return self.home / ".local" / "state" / "hookgen"

    def log(self):
        return [json.loads(line) for line in (self.state / "log.jsonl").read_text().splitlines()]

    @property
    def client(self):
        """The real Claude Code, from the test dependencies."""
        return clients.Claude(CLAUDE, self.root, self.home, self.env)

    def snapshot(self, folder=None):
        """Every file's bytes, to show that a command changed nothing."""
        top = folder or self.root
        return {
            path.relative_to(top).as_posix(): path.read_bytes()
            for path in top.rglob("*")
            if path.is_file() and not {".git", "__pycache__"} & set(path.relative_to(top).parts)
        }
