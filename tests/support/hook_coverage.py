"""Measures which lines the hooks' own processes run. The hooks must run on Python 3.12 or newer.

coverage.py cannot start there: a hook runs with `-I -S`, from the bundle, and ends with
`os._exit`. With HOOKGEN_TEST_LINES set to a folder, rendered hooks write their lines into it, and
`python -m tests.support.hook_coverage FOLDER` turns those into a data file for `coverage combine`.
"""

import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]
_RECORDER = """

def _record_lines(folder):
    import atexit, os, sys

    seen, really_exit = [], os._exit

    def save():
        with open(os.path.join(folder, str(os.getpid())), "a") as file:
            for path, line in seen:
                if path.startswith("hooks.bundle/"):
                    print(path.removeprefix("hooks.bundle/"), line, file=file)

    def note(code, line):
        seen.append((code.co_filename, line))
        return sys.monitoring.DISABLE

    def save_and_exit(status):
        try:
            save()
        finally:
            really_exit(status)

    os._exit = save_and_exit
    atexit.register(save)
    sys.monitoring.use_tool_id(1, "lines")
    sys.monitoring.register_callback(1, sys.monitoring.events.LINE, note)
    sys.monitoring.set_events(1, sys.monitoring.events.LINE)


if __import__("sys").version_info >= (3, 12):
    _record_lines(FOLDER)
"""


def instrument(template, folder):
    with (template / "recipes" / "_runtime" / "__init__.py").open("a") as file:
        file.write(_RECORDER.replace("FOLDER", repr(str(Path(folder).absolute()))))


def main(folder):
    from coverage import CoverageData

    lines = defaultdict(set)
    for row in {row for file in Path(folder).iterdir() for row in file.read_text().splitlines()}:
        name, _, line = row.rpartition(" ")
        if line.isdigit() and (ROOT / name).is_file():
            lines[str(ROOT / name)].add(int(line))
    if not lines:
        raise SystemExit(f"No hook recorded its lines in {folder}.")
    data = CoverageData(ROOT / ".coverage.hooks")
    data.add_lines(lines)
    data.write()


if __name__ == "__main__":
    main(sys.argv[1])
