"""Builds hookgen, and installs it into a fresh environment."""

import sys
import sysconfig

from tests.support.template import BIN


def install(project, requirement):
    """Install only hookgen, offline. Its dependencies and hatchling come from this environment."""
    venv = project.folder / "venv"
    python = venv / "bin" / "python"
    if not venv.exists():
        project.run(sys.executable, "-m", "venv", "--without-pip", venv)
        packages = next(venv.glob("lib/*/site-packages"))
        (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    flags = ["--offline", "--no-deps", "--no-build-isolation", "--no-cache", "--reinstall"]
    project.run(BIN / "uv", "pip", "install", *flags, "--python", python, requirement)
    location = project.run(python, "-c", "import hookgen; print(hookgen.__file__)").stdout
    assert location.startswith(str(venv))
    return venv / "bin" / "hookgen"


def wheel(project, source):
    output = project.folder / "dist"
    project.run(BIN / "hatchling", "build", "-t", "wheel", "-d", output, cwd=source)
    return max(output.glob("*.whl"))
