"""A scratch repository of a given size, and its hooks, started exactly as its settings say."""

import json
import os
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any

from benchmarks.timing import Process

BIN = Path(sys.executable).parent
PYTHON = os.environ.get("HOOKGEN_TEST_PYTHON") or os.path.realpath(sys.executable)


class Repository:
    def __init__(self, scratch: Path, files: int) -> None:
        self.files = files
        self.root = scratch / "home" / f"shop-{files}"
        self.session, self.prompt = str(uuid.uuid4()), ""
        programs = scratch / "bin"
        if not programs.exists():
            programs.mkdir()
            (programs / "python3").symlink_to(PYTHON)
            (programs / "ruff").symlink_to(BIN / "ruff")
        self.env = {
            "HOME": str(scratch / "home"),
            "PATH": f"{programs}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "CLAUDE_PROJECT_DIR": str(self.root),
            "CC_SAFETY_NET_NO_UPDATE_CHECK": "1",
        }
        for number in range(files):
            self.write(f"src/part{number // 100}/module{number}.py", f"NUMBER = {number}\n")
        self.write("pyproject.toml", '[project]\nname = "shop"\n\n[tool.ruff.format]\n')
        self.write(".gitignore", ".env\n")
        self.run("git", "init")
        self.commit()

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def run(self, *argv: str | Path) -> None:
        subprocess.run(argv, cwd=self.root, env=self.env, capture_output=True, check=True)

    def commit(self) -> None:
        self.run("git", "add", "-A")
        identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]
        self.run("git", *identity, "commit", "-m", "Work")

    def install(self) -> None:
        self.run(BIN / "hookgen", "init", "--yes")
        self.commit()
        self.write(".env", "API_KEY=0bb7c1e5f3a94d26b8e1\n")
        self.write("src/part0/module0.py", "UNCOMMITTED = True\n")
        # As in a clone that is in use: the objects are packed, and the index is fresh.
        self.run("git", "gc")
        self.run("git", "status")

    def process(self, *argv: str | Path, **options: Any) -> Process:
        return Process([str(word) for word in argv], self.root, self.env, **options)

    def payload(self, event: str, **fields: object) -> bytes:
        if event == "UserPromptSubmit":
            self.prompt = str(uuid.uuid4())
        common = {"session_id": self.session, "prompt_id": self.prompt, "cwd": str(self.root)}
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def hook(self, event: str, expect: str = "", **fields: object) -> Process:
        settings = json.loads((self.root / ".claude" / "settings.json").read_bytes())
        handler = settings["hooks"][event][0]["hooks"][0]
        argv = ["/bin/sh", "-c", handler["command"]]
        return self.process(*argv, stdin=lambda: self.payload(event, **fields), expect=expect)

    def call(
        self, tool: str, expect: str = "", output: str = "done\n", **tool_input: object
    ) -> tuple[Process, Process]:
        """The hooks before and after one tool call. `expect` is for the first of them."""
        fields = {"tool_name": tool, "tool_input": tool_input, "tool_use_id": str(uuid.uuid4())}
        response = {"stdout": output, "stderr": ""}
        after = self.hook("PostToolUse", "", **fields, tool_response=response)
        return self.hook("PreToolUse", expect, **fields), after

    @property
    def state(self) -> Path:
        return Path(self.env["HOME"], ".local", "state", "hookgen")

    @property
    def status(self) -> Process:
        return self.process("git", "status")

    @property
    def floor(self) -> Process:
        return self.process("python3", "-I", "-S", "-c", "import json")
