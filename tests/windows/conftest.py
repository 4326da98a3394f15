import subprocess
import threading
from pathlib import Path

import pytest

from tests.support.tools import need
from tests.windows.wine import ENV, GitServer, WindowsProject


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("ci_only")


@pytest.fixture(scope="session")
def git_port():
    """Also keeps Wine up: its services are slow to start, and would hold a test's pipes open."""
    if not Path(ENV["WINEPREFIX"]).is_dir():
        pytest.skip("Wine is not set up; .ci/run installs it")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": ENV}
    with (
        subprocess.Popen([need("wine"), "cmd"], stdin=subprocess.PIPE, **quiet),
        GitServer() as server,
    ):
        subprocess.run(["wine", "cmd", "/c", "exit"], stdin=subprocess.DEVNULL, check=True, **quiet)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()
    # Wine ends by itself, a few seconds after every worker has let go of it.
    subprocess.run(["wineserver", "--wait"], stdin=subprocess.DEVNULL, check=True, **quiet)


@pytest.fixture
def project(tmp_path, renders, git_port):
    return WindowsProject(tmp_path, renders, git_port)
