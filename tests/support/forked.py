"""Runs hookgen in a fork of the test process, which has paid for the slow imports once."""

import atexit
import os
import signal
import subprocess
import sys
import tempfile
import traceback
import weakref

import copier  # noqa: F401
import jsonschema  # noqa: F401

from hookgen.__main__ import main
from hookgen.commands import init  # noqa: F401
from tests.support.template import BIN


class Forked:
    """`prepare` runs in the child, before the command."""

    def __init__(self, project, *arguments, cwd=".", env=None, prepare=None):
        self.arguments = [str(word) for word in (BIN / "hookgen", *arguments)]
        self.files = [tempfile.TemporaryFile() for _ in range(3)]  # noqa: SIM115
        self.pid = os.fork()
        if self.pid == 0:
            status = 70
            try:
                status = self._child(project.root / cwd, {**project.env, **(env or {})}, prepare)
                _save_coverage()
            finally:
                os._exit(status)

    def wait(self):
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        texts = []
        for file in self.files:
            with file:
                file.seek(0)
                texts.append(file.read().decode())
        return subprocess.CompletedProcess(self.arguments, status, *texts[1:])

    def _child(self, cwd, env, prepare):
        for number, file in enumerate(self.files):
            os.dup2(file.fileno(), number)
        sys.stdin, sys.stdout, sys.stderr = (os.fdopen(n, mode) for n, mode in enumerate("rww"))
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        sys.argv = self.arguments
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # The test process's scratch folders are not this one's to delete.
        weakref.finalize._registry.clear()
        atexit._clear()
        try:
            if prepare:
                prepare()
            main()
        except SystemExit as stop:
            return stop.code or 0
        except BaseException:
            traceback.print_exc()
            return 70
        finally:
            atexit._run_exitfuncs()
            sys.stdout.flush()
            sys.stderr.flush()
        return 0


def _save_coverage():
    """`os._exit` would drop what `coverage run` has measured in this process."""
    if (coverage := sys.modules.get("coverage")) and (measuring := coverage.Coverage.current()):
        measuring.save()


def hookgen(project, *arguments, check=True, **options):
    done = Forked(project, *arguments, **options).wait()
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done
