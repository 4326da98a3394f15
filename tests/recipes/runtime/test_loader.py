"""recipes/__init__.py, which imports from hooks.bundle."""

import os
import time

import pytest

from tests.support.project import HOOK_PYTHON

FOLDER = ".claude/hookgen"
TEXT = "recipes/_runtime/text.py"


@pytest.fixture
def installed(project):
    del project.env["XDG_CACHE_HOME"]
    return project.install("guard")


def python(project, code, **options):
    start = f"import sys; sys.path.append({FOLDER!r})\n"
    return project.run(HOOK_PYTHON, "-I", "-S", "-c", start + code, **options).stdout


def cached(project):
    return list(project.home.glob(".cache/hookgen/*/*"))


def test_a_traceback_names_the_modules_own_line_with_a_cold_and_a_warm_cache(installed):
    lines = installed.bundled(TEXT).splitlines()
    code = "import traceback\nfrom recipes._runtime import text\ntry: text.decode(None)\n"
    code += "except Exception: frame = traceback.extract_tb(sys.exc_info()[2])[-1]\n"
    code += "print(frame.filename, frame.lineno, frame.line)"
    for _ in range(2):
        name, number, line = python(installed, code).strip().split(" ", 2)
        assert (name, line) == (f"hooks.bundle/{TEXT}", lines[int(number) - 1].strip())


def test_a_warm_import_does_not_open_the_bundle(installed):
    code = "sys.addaudithook(lambda name, given: name == 'open' and print(given[0]))\n"
    code += "import recipes.guard"
    assert ["hooks.bundle" in python(installed, code) for _ in range(2)] == [True, False]


def test_an_edit_of_the_same_size_and_time_takes_effect(installed):
    bundle = installed.root / FOLDER / "hooks.bundle"
    source = installed.bundled(TEXT)
    for value in ("1", "2"):
        installed.rebundle(TEXT, f"{source}MINE = {value}\n")
        os.utime(bundle, (0, 0))
        assert python(installed, "from recipes._runtime.text import MINE; print(MINE)")[0] == value


def test_a_bundle_with_windows_line_ends_and_no_cache_folder_still_loads(installed):
    bundle = installed.root / FOLDER / "hooks.bundle"
    bundle.write_bytes(bundle.read_bytes().replace(b"\n", b"\r\n"))
    (installed.home / ".cache").write_text("A file is in the way.")
    assert installed.tool("Write", file_path=".env", content="A=1").decision in ("ask", "deny")


def test_a_module_that_an_earlier_release_left_is_never_imported(installed):
    installed.write({f"{FOLDER}/recipes/gone/__init__.py": "", f"{FOLDER}/{TEXT}": "1 / 0"})
    code = "import recipes._runtime.text\ntry: import recipes.gone\n"
    assert python(installed, code + "except ImportError: print('no')") == "no\n"


def test_old_cache_files_go_when_a_bundle_changes(installed):
    python(installed, "import recipes.guard")
    old = time.time() - 40 * 24 * 3600
    before = cached(installed)
    for path in before:
        os.utime(path, (old, old))
    (installed.root / FOLDER / "hooks.bundle").touch()
    python(installed, "import recipes")
    assert (len(before) > 5, len(cached(installed))) == (True, 1)
