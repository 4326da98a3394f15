"""What the usual library functions of Python, JavaScript, Ruby, Perl and PHP do."""

from __future__ import annotations

import os
import re

from recipes._shell.arguments import UNKNOWN
from recipes.guard.commands import databases, find
from recipes.guard.effects.plan import TMP
from recipes.guard.effects.shell import Process

# A value is a list of texts: one for a string, several for an array.
Value = list[str]

HOME = ("home", "homedir", "HOME", "USERPROFILE")
HERE = ("cwd", "getcwd", "pwd", "__dirname")
# A name with a dot counts only for that module.
_KNOWN = {
    "delete_tree": (
        "rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure removeSync "
        "rimraf rimrafSync rimraf.sync emptyDirSync"
    ),
    "delete": (
        "unlink unlinkSync rm rm_f rmSync rmdirSync rmdir os.remove File.delete Deno.remove "
        "fs.remove FileUtils.remove"
    ),
    "read": (
        "readFileSync readFile readTextFile file_get_contents dotenv_values read_text read_bytes "
        "File.read File.readlines IO.read"
    ),
    "write": (
        "writeFileSync writeFile appendFileSync appendFile file_put_contents write_text "
        "write_bytes File.write IO.write"
    ),
    "copy": "shutil.copy shutil.copy2 shutil.copyfile copyFileSync FileUtils.cp",
    "open": "open fopen openSync",
    "start": (
        "system popen Popen check_call check_output getoutput execSync execFileSync spawnSync "
        "shell_exec subprocess.run subprocess.call sp.run sp.call child_process.exec cp.exec"
    ),
    "query": "execute executescript exec_driver_sql query raw statement $executeRawUnsafe",
    "request": "requests.delete httpx.delete axios.delete fetch request Request",
    "connect": "connect",
    "change_folder": "chdir",
    "join": "join joinpath Path resolve abspath realpath absolute str text expand_path expanduser",
    "list": "glob iglob rglob iterdir listdir readdirSync",
    "move": "shutil.move os.rename os.replace renameSync FileUtils.mv File.rename",
    "environment": "getenv environ.get ENV.fetch " + " ".join(HOME + HERE),
}
KINDS = {name: kind for kind, names in _KNOWN.items() for name in names.split()}


def as_text(value: Value) -> str:
    return value[0] if len(value) == 1 else UNKNOWN


def _appends(name: str, flags: list[str]) -> bool:
    """Whether a function that writes a file is told to add to its end."""
    has_mode = re.search(r"""\b(flag|mode)\W+['"]a[b+]*['"]""", " ".join(flags))
    return bool(has_mode) or name.startswith("append") or "FILE_APPEND" in flags


class Library:
    """Reports the effects of the functions that one piece of code calls."""

    def __init__(self, call: Process, code: str, language: str) -> None:
        self.call = call
        self.language = language
        # Code that fills its environment from a file is loading it, as `source` does.
        self._loads = re.search(r"environ(\[\w.{0,20}\] ?=|\.setdefault|\.update)|env\[", code)
        self._has_conditions = bool(re.search(r"\b(if|unless|filter|select)\b", code))
        self._is_scratch_database = False

    def named(self, name: str) -> Value:
        if name in HOME:
            return [os.path.expanduser("~")]
        return [self.call.cwd if name in HERE else UNKNOWN]

    def called(
        self, owner: str, name: str, receiver: Value, values: list[Value], flags: list[str]
    ) -> Value:
        """The result of `owner.name(values)`. `flags` are the first tokens in the brackets."""
        kind = KINDS.get(f"{owner}.{name}") or KINDS.get(name)
        if name == "exec" and self.language not in ("python", "node"):
            kind = "start"
        if as_text(receiver) != UNKNOWN:
            values = [receiver, *values]  # Path("a").unlink() is unlink("a")
        texts = [as_text(value) for value in values]
        if kind == "join":
            return [os.path.expanduser(os.path.join("", *texts) or ".")]
        if kind == "list":
            return [self._listed(name, texts)]
        if kind == "environment":
            return self.named(texts[-1] if texts and name not in HOME + HERE else name)
        if kind in ("delete", "delete_tree") and values:
            for path in values[0]:
                self._touch("delete", path, kind == "delete_tree" or "recursive" in flags)
        elif kind == "start" and values:
            words = [text for value in values for text in value if text != UNKNOWN]
            words = ["sh", "-c", texts[0]] if " " in texts[0] else words
            self.call.start(words, UNKNOWN if "cwd" in flags else "")
        elif kind == "request":
            self._request(name, texts, flags)
        elif kind == "write" and texts:
            self._touch("write", texts[0], appends=_appends(name, flags))
        elif kind and texts:
            self._on_text(kind, texts)
        return [UNKNOWN]

    def _listed(self, name: str, texts: list[str]) -> str:
        """A word that stands for the paths which a function lists."""
        if "glob" not in name:
            texts = [*texts[:1], "*"]
        elif name == "rglob":
            texts = [*texts[:1], "**", *texts[1:2]]
        elif texts[1:] and texts[-1] == UNKNOWN:
            texts = texts[:-1]  # recursive=True
        path = os.path.expanduser(os.path.join("", *texts))
        if name in ("listdir", "readdirSync"):
            # These give bare names, which are paths only in the current folder.
            path = "*" if self.call.resolve(texts[0]) == self.call.cwd else UNKNOWN
        if os.path.basename(path) == "*" and self._has_conditions:
            return UNKNOWN  # The code picks among the names, in ways that are not followed.
        root, is_deep, pattern = path.partition("**/")
        if not is_deep:
            return path
        return find.listing(self.call, [root or "."], ["-name", pattern])

    def _on_text(self, kind: str, texts: list[str]) -> None:
        first, second = [*texts, UNKNOWN][:2]
        if kind == "read":
            self._touch(kind, first)
        elif kind in ("copy", "move"):
            self.call.start(["cp" if kind == "copy" else "mv", "--", first, second])
        elif kind == "open":
            path = texts[-1].lstrip("<> ") if self.language == "perl" else first
            # The mode may follow other keyword arguments. Perl's may have the path after it.
            modes = [text for text in texts[1:] if re.fullmatch(r"[wax][bt+]*|>.*", text)]
            appends = bool(modes) and modes[0].startswith(("a", ">>"))
            self._touch("write" if modes else "read", path, appends=appends)
        elif kind == "change_folder":
            self.call.cwd = self.call.resolve(first)
        elif kind == "connect":
            self._is_scratch_database = first.startswith((":memory:", TMP + "/"))
        elif kind == "query" and not self._is_scratch_database and databases.is_destructive(first):
            self.call.risk("database")

    def _request(self, name: str, texts: list[str], flags: list[str]) -> None:
        """`requests.delete(url)`, or `fetch` and its kin with that method and a known host."""
        names_method = any(word.strip("'\"").upper() == "DELETE" for word in flags)
        known = [text for text in texts if names_method and "://" in text]
        for address in (texts if name == "delete" else known)[:1]:
            self.call.start(["curl", "-X", "DELETE", address])

    def _touch(self, kind: str, path: str, recursive: bool = False, appends: bool = False) -> None:
        if (path != UNKNOWN or recursive) and not (kind == "read" and self._loads):
            self.call.touch(kind, path, recursive=recursive).appends = appends
