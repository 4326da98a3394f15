"""A real pseudo-terminal, and what a person would see on it."""

import time

import pexpect
import pyte

from tests.support.template import BIN

DOWN = "\x1b[B"


class Terminal:
    def __init__(self, project, *arguments, env=None):
        self.screen = pyte.Screen(80, 100)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.child = pexpect.spawn(
            str(BIN / "hookgen"),
            [str(argument) for argument in arguments],
            cwd=project.root,
            env={**project.env, "TERM": "xterm-256color", **(env or {})},
            dimensions=(100, 80),
        )
        self.screen.write_process_input = self.child.send

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def _read(self):
        try:
            data = self.child.read_nonblocking(65536, 0.2)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self.stream.feed(data)
        return True

    def wait_for(self, text):
        deadline = time.monotonic() + 120
        while text not in self.text:
            assert self._read() and time.monotonic() < deadline, self.text
        return self

    def answer(self, question, keys=""):
        self.wait_for(question).child.send(keys + "\r")
        return self

    def finish(self, keep_pressing=None):
        """Wait for the end, pressing a key at each pause, and return the exit status."""
        deadline = time.monotonic() + 120
        seen = -1
        while self._read():
            assert time.monotonic() < deadline, self.text
            if keep_pressing and seen == len(self.raw):
                self.child.send(keep_pressing)
            seen = len(self.raw)
        self.child.close()
        return self.child.exitstatus
