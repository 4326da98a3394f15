"""Reads the plain calls in a piece of Python, JavaScript, Ruby, Perl or PHP.

It knows strings, variables and the usual ways to build a path, and nothing else of each language.
"""

from __future__ import annotations

import os
import re

from recipes._shell.arguments import UNKNOWN, by_name
from recipes.guard.commands import databases, find
from recipes.guard.effects.plan import TMP, Process

# A value is a list of texts: one for a string, several for an array.
Value = list[str]

_HOME = ("home", "homedir", "HOME", "USERPROFILE")
_HERE = ("cwd", "getcwd", "pwd", "__dirname")
# What the usual library functions do. A name with a dot counts only for that module.
_KINDS = by_name({
    "rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure removeSync rimraf "
    "rimrafSync rimraf.sync emptyDirSync": "delete_tree",
    "unlink unlinkSync rm rm_f rmSync rmdirSync rmdir os.remove File.delete Deno.remove fs.remove "
    "FileUtils.remove": "delete",
    "readFileSync readFile readTextFile file_get_contents dotenv_values read_text read_bytes "
    "File.read File.readlines IO.read": "read",
    "writeFileSync writeFile appendFileSync appendFile file_put_contents write_text write_bytes "
    "File.write IO.write": "write",
    "open fopen openSync": "open",
    "shutil.copy shutil.copy2 shutil.copyfile copyFileSync FileUtils.cp": "cp",
    "shutil.move os.rename os.replace renameSync FileUtils.mv File.rename": "mv",
    "system popen Popen check_call check_output getoutput execSync execFileSync spawnSync "
    "shell_exec subprocess.run subprocess.call sp.run sp.call child_process.exec cp.exec": "start",
    "execute executescript exec_driver_sql query raw statement $executeRawUnsafe": "query",
    "requests.delete httpx.delete axios.delete fetch request Request": "request",
    "connect": "connect",
    "chdir": "change_folder",
    "join joinpath Path resolve abspath realpath absolute str text expand_path expanduser": "join",
    "glob iglob rglob iterdir listdir readdirSync": "list",
    "getenv environ.get ENV.fetch " + " ".join(_HOME + _HERE): "environment",
})  # fmt: skip
_QUOTED = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
_TRIPLE_QUOTED = r"""\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)"""
_BACKTICKS = r"`(?:[^`\\]|\\.)*`?"
_LITERALS = {
    "python": rf"\#[^\n]*|[rbfRBF]?[rbfRBF]?(?:{_TRIPLE_QUOTED}|{_QUOTED})",
    "node": rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{_BACKTICKS}|{_QUOTED}",
}
_OTHER_LITERALS = rf"\#[^\n]*|{_BACKTICKS}|{_QUOTED}"
_QUOTES = ("'", '"', "`")
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
_BEFORE_ITEM = ("do", "async", "function")
_MAX_NESTING = 40
_LONGEST_VALUE = 5000
_LONGEST_COMPREHENSION = 40


def follow(call: Process, code: str, language: str, *, has_models: bool = False) -> None:
    call.shell.spend(len(code))
    if language == "perl":
        code = re.sub(r"\bqq?\(([^()'\n]*)\)", r"'\1'", code)
    pattern = rf"(?s){_LITERALS.get(language, _OTHER_LITERALS)}|[\w$]+|[=!<>]=+|=>|[^ \t\r]"
    tokens = [text for text in re.findall(pattern, code) if not text.startswith(("#", "//", "/*"))]
    _Reader([*tokens, "", ""], _Library(call, code, language)).statements()
    if databases.code_deletes(["", "", *tokens, "", ""], language, has_models=has_models):
        call.risk("database" if has_models else "service-delete")


def _as_text(value: Value) -> str:
    return value[0] if len(value) == 1 else UNKNOWN


class _Library:
    """Reports the effects of the functions that one piece of code calls."""

    def __init__(self, call: Process, code: str, language: str) -> None:
        self.call = call
        self.language = language
        # Code that fills its environment from a file is loading it, as `source` does.
        self._loads = re.search(r"environ(\[\w.{0,20}\] ?=|\.setdefault|\.update)|env\[", code)
        self._has_conditions = bool(re.search(r"\b(if|unless|filter|select)\b", code))
        self._is_scratch_database = False

    def named(self, name: str) -> Value:
        if name in _HOME:
            return [os.path.expanduser("~")]
        return [self.call.cwd if name in _HERE else UNKNOWN]

    def called(
        self, owner: str, name: str, receiver: Value, values: list[Value], flags: list[str]
    ) -> Value:
        """Report the effects of `owner.name(values)`, and return its result.

        `flags` are the first tokens in the brackets.
        """
        kind = _KINDS.get(f"{owner}.{name}") or _KINDS.get(name)
        if name == "exec" and self.language not in ("python", "node"):
            kind = "start"
        if _as_text(receiver) != UNKNOWN:
            values = [receiver, *values]  # Path("a").unlink() is unlink("a")
        texts = [_as_text(value) for value in values]
        if kind == "join":
            return [os.path.expanduser(os.path.join("", *texts) or ".")]
        if kind == "list":
            return [self._listed(name, texts)]
        if kind == "environment":
            return self.named(texts[-1] if texts and name not in _HOME + _HERE else name)
        if kind in ("delete", "delete_tree") and values:
            for path in values[0]:
                self._touch("delete", path, kind == "delete_tree" or "recursive" in flags)
        elif kind == "start" and values:
            words = [text for value in values for text in value if text != UNKNOWN]
            words = ["sh", "-c", texts[0]] if " " in texts[0] else words
            self.call.start(words, UNKNOWN if "cwd" in flags else "")
        elif kind and texts:
            self._on_text(kind, name, texts, flags)
        return [UNKNOWN]

    def _listed(self, name: str, texts: list[str]) -> str:
        """Return a word that stands for the paths which a function lists."""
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

    def _on_text(self, kind: str, name: str, texts: list[str], flags: list[str]) -> None:
        first, second = [*texts, UNKNOWN][:2]
        if kind == "read":
            self._touch(kind, first)
        elif kind == "write":
            has_mode = re.search(r"""\b(flag|mode)\W+['"]a[b+]*['"]""", " ".join(flags))
            appends = bool(has_mode) or name.startswith("append") or "FILE_APPEND" in flags
            self._touch(kind, first, appends=appends)
        elif kind == "request" and name == "delete":
            self.call.start(["curl", "-X", "DELETE", first])
        elif kind == "request" and any(word.strip("'\"").upper() == "DELETE" for word in flags):
            for address in [text for text in texts if "://" in text][:1]:
                self.call.start(["curl", "-X", "DELETE", address])
        elif kind in ("cp", "mv"):
            self.call.start([kind, "--", first, second])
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

    def _touch(self, kind: str, path: str, recursive: bool = False, appends: bool = False) -> None:
        if (path != UNKNOWN or recursive) and not (kind == "read" and self._loads):
            self.call.touch(kind, path, recursive=recursive).appends = appends


class _Reader:
    """Goes through the tokens, keeps the values of variables, and gives each call to `library`."""

    def __init__(self, tokens: list[str], library: _Library) -> None:
        self.tokens = tokens
        self.library = library
        self.dot_joins = library.language in ("perl", "php")
        self.is_scripting = library.language in ("perl", "ruby")
        self.at = 0
        self.depth = 0
        self.variables: dict[str, Value] = {}

    def statements(self) -> None:
        while self.tokens[self.at]:
            if self._take("for"):
                self._loop_header()
            elif self.tokens[self.at + 1] == "=":
                variable = self.tokens[self.at]
                self.at += 2
                self.variables[variable] = self._expression()
            else:
                self._expression()

    def _loop_header(self) -> None:
        """Read `name in items`, or JavaScript's `(const name of items`."""
        if self.tokens[self.at] == "(" and self.tokens[self.at + 1] in ("const", "let", "var"):
            self.at += 2
        variable = self.tokens[self.at]
        self._chain()
        has_items = self._take("in") or self._take("of")
        self.variables[variable] = self._expression() if has_items else [UNKNOWN]

    def _name_item(self, items: Value) -> None:
        """Give all the items to the first name after `.forEach` or `.each`."""
        ahead = self.tokens[self.at : self.at + 5]
        names = (token for token in ahead if token.isidentifier() and token not in _BEFORE_ITEM)
        self.variables[next(names, "_")] = items

    def _look_ahead(self) -> None:
        """Read the `for x in items` of a comprehension first, since `x` is used before it."""
        start, depth = self.at, 0
        ahead = self.tokens[start : start + _LONGEST_COMPREHENSION]
        for offset, token in enumerate(ahead if "for" in ahead else ()):
            depth += _BRACKETS.get(token, 0)
            if depth < 0:
                return
            if token == "for" and not depth:
                self.library.call.shell.followed.spend(len(ahead))
                self.at += offset + 1
                variable = self.tokens[self.at]
                self._loop_header()
                if self._take("if"):
                    self.variables[variable] = [UNKNOWN]
                self.at = start
                return

    def _take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        if found:
            self.at += 1
        return found

    def _expression(self) -> Value:
        value = self._chain()
        while (joiner := self.tokens[self.at]) in ("+", "/") or (joiner == "." and self.dot_joins):
            self.at += 1
            text = _as_text(value) + ("/" if joiner == "/" else "") + _as_text(self._chain())
            value = [text[:_LONGEST_VALUE]]
        return value

    def _chain(self) -> Value:
        """Read a name, string or list, with the attributes, calls and subscripts after it."""
        name = self.tokens[self.at]
        if name:
            self.at += 1
        value, owner, receiver = self._primary(name), "", [UNKNOWN]
        while name[-1:].isalnum() or name[-1:] in ("_", "[", "(", *_QUOTES):
            following = self.tokens[self.at]
            if name in ("forEach", "each") and owner:
                self._name_item(receiver)
            if self._take("("):
                start, values = self.at, self._list(")")
                flags = self.tokens[start : min(self.at, start + 99)]
                value = self.library.called(owner, name, receiver, values, flags)
                if name in ("require", "__import__") and values:
                    name = _as_text(values[0]).removeprefix("node:").partition("/")[0]
            elif self._is_bare_call(owner, name, following):
                return self.library.called(owner, name, receiver, [self._expression()], [])
            elif following in ("[", "{") and name in ("environ", "env", "ENV", "$ENV"):
                value = self.library.named(self.tokens[self.at + 1].strip("'\""))
                self.at = min(self.at + 3, len(self.tokens) - 2)
            elif (
                following == "." and not self.dot_joins and self.tokens[self.at + 1].isidentifier()
            ):
                owner, name, receiver = name, self.tokens[self.at + 1], value
                self.at += 2
                value = [_as_text(value) + "/.."] if name == "parent" else self.library.named(name)
            else:
                break
        return value

    def _is_bare_call(self, owner: str, name: str, following: str) -> bool:
        """Ruby and Perl need no brackets around arguments."""
        is_known = name in _KINDS or f"{owner}.{name}" in _KINDS
        return self.is_scripting and is_known and following[:1] not in ".;,)+/}\n"

    def _primary(self, token: str) -> Value:
        if token in ("[", "("):
            self._look_ahead()
            items = self._list("]" if token == "[" else ")")
            return [text for item in items for text in item][:_MAX_NESTING] or [UNKNOWN]
        if token[-1:] not in _QUOTES:
            return self.variables.get(token) or self.library.named(token if token in _HERE else "")
        quote, prefix = token[-1], token[: len(token) - len(token.lstrip("rbfRBF"))]
        text = token[len(prefix) :].removeprefix(quote * 2).removesuffix(quote * 2)[1:-1]
        if "f" in prefix or quote == "`" or (quote == '"' and self.is_scripting):
            text = re.sub(r"(?:\$ENV|[$#])?\{([^{}]*)\}|(\$\w+)", self._interpolated, text)
        if quote == "`" and self.is_scripting:
            self.library.call.start(["sh", "-c", text])
        return [text]

    def _interpolated(self, match: re.Match[str]) -> str:
        name = match[1] or match[2] or ""
        last_word = "".join(re.findall(r"\w+", name)[-1:])
        text = _as_text(self.variables.get(name) or self.library.named(last_word))
        self.library.call.shell.spend(len(text))
        return text

    def _list(self, closer: str) -> list[Value]:
        """Read the items up to the closer. One that is more than a plain expression is unknown."""
        items: list[Value] = []
        if self.depth > _MAX_NESTING:
            return items
        self.depth += 1
        is_fresh = True
        while self.tokens[self.at] and not self._take(closer):
            if self._take(","):
                is_fresh = True
            elif is_fresh and self.tokens[self.at + 1] == "=":
                self.at += 2  # the name of a keyword argument
            elif not self._take("\n"):
                value = self._expression()
                if is_fresh:
                    items.append(value)
                else:
                    items[-1] = [UNKNOWN]
                is_fresh = False
        self.depth -= 1
        return items
