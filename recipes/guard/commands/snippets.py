"""Reads the plain calls in a piece of Python, JavaScript, Ruby, Perl or PHP.

It knows strings, variables and the usual ways to build a path, and nothing else of each language.
"""

from __future__ import annotations

import os
import re

from recipes.guard.effects import UNKNOWN, Call

_QUOTED = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
_BACKTICKS = r"`(?:[^`\\]|\\.)*`?"
_LITERALS = {
    "python": r"""\#[^\n]*|[rbfRBF]{0,2}(?:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|"""
    + _QUOTED
    + ")",
    "node": rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{_BACKTICKS}|{_QUOTED}",
}
_OTHER_LITERALS = rf"\#[^\n]*|{_BACKTICKS}|{_QUOTED}"
_DELETES_TREE = (
    "rmtree", "remove_tree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "remove_entry_secure",
    "removeSync", "rimraf", "rimrafSync", "emptyDirSync",
)  # fmt: skip
_DELETES = ("unlink", "unlinkSync", "rm", "rm_f", "rmSync", "rmdirSync", "rmdir")
_OWNED_DELETES = ("os.remove", "File.delete", "Deno.remove", "fs.remove", "FileUtils.remove")
_READS = ("readFileSync", "readFile", "readTextFile", "file_get_contents", "dotenv_values")
_WRITES = ("writeFileSync", "writeFile", "appendFileSync", "appendFile", "file_put_contents")
_METHODS = {
    "read_text": "read",
    "read_bytes": "read",
    "write_text": "write",
    "write_bytes": "write",
    "unlink": "delete",
}
_STARTS = (
    "system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput", "exec",
    "execSync", "execFileSync", "spawn", "spawnSync", "shell_exec",
)  # fmt: skip
_JOINS = (
    "join",
    "joinpath",
    "Path",
    "resolve",
    "abspath",
    "realpath",
    "absolute",
    "str",
    "expand_path",
    "expanduser",
    "glob",
)
_BARE_CALLS = frozenset((*_DELETES_TREE, *_DELETES, "system", "read"))
_HOME = ("home", "homedir", "HOME", "USERPROFILE")
_HERE = ("cwd", "getcwd", "pwd", "__dirname")
_MAX_NESTING = 40


def follow(call: Call, code: str, language: str) -> None:
    call.shell.spend(len(code))
    pattern = rf"(?s){_LITERALS.get(language, _OTHER_LITERALS)}|[\w$]+|[=!<>]=+|=>|[^ \t\r]"
    tokens = [
        token for token in re.findall(pattern, code) if not token.startswith(("#", "//", "/*"))
    ]
    # Code that fills its environment from a file is loading it, as `source` does.
    loads = re.search(r"environ(\[\w.{0,20}\] ?=|\.setdefault|\.update)|process\.env\[", code)
    _Reader(call, [*tokens, "", ""], language, bool(loads)).statements()


class _Reader:
    """A value is a list of texts: one for a string, several for an array."""

    def __init__(self, call: Call, tokens: list[str], language: str, loads: bool) -> None:
        self.call = call
        self.tokens = tokens
        self.language = language
        self.loads = loads
        self.at = 0
        self.depth = 0
        self.variables: dict[str, list[str]] = {}

    def statements(self) -> None:
        while name := self.tokens[self.at]:
            if self.tokens[self.at + 1] == "=":
                self.at += 2
                self.variables[name] = self._expression()
            elif name == "for":
                self.at += 1
                variable = self.tokens[self.at]
                self._chain()
                self.variables[variable] = self._expression() if self._take("in") else [UNKNOWN]
            else:
                self._expression()

    def _take(self, *tokens: str) -> bool:
        found = self.tokens[self.at] in tokens
        self.at += found
        return found

    def _expression(self) -> list[str]:
        value = self._chain()
        joiners = ("+", "/", ".") if self.language in ("perl", "php") else ("+", "/")
        while (joiner := self.tokens[self.at]) in joiners:
            self.at += 1
            value = [(_one(value) + "/" * (joiner == "/") + _one(self._chain()))[:5000]]
        return value

    def _chain(self) -> list[str]:
        """A primary with the attributes, calls and subscripts after it."""
        name = self.tokens[self.at]
        self.at += bool(name)
        value, owner, receiver = self._primary(name), "", [UNKNOWN]
        while name[-1:].isalnum() or name[-1:] in ("_", "'", '"', "`", "[", "("):
            following = self.tokens[self.at]
            if self._take("("):
                start, arguments = self.at, self._list(")")
                value = self._called(
                    owner, name, receiver, arguments, self.tokens[start : min(self.at, start + 99)]
                )
                name = _one(value) if name == "require" else name
            elif (
                name in _BARE_CALLS
                and self.language in ("ruby", "perl")
                and following[:1] not in ".;,)"
            ):
                value = self._called(owner, name, receiver, [self._expression()], [])
            elif following in ("[", "{") and name in ("environ", "env", "ENV", "$ENV"):
                key = self.tokens[self.at + 1].strip("'\"")
                self.at = min(self.at + 3, len(self.tokens) - 2)
                value = self._named(key)
            elif (
                following == "."
                and self.language not in ("perl", "php")
                and self.tokens[self.at + 1].isidentifier()
            ):
                owner, name, receiver = name, self.tokens[self.at + 1], value
                self.at += 2
                value = [_one(value) + "/.."] if name == "parent" else self._named(name)
            else:
                break
        return value

    def _primary(self, token: str) -> list[str]:
        if token == "[":
            return [text for item in self._list("]") for text in item]
        if token == "(":
            return [_one(item) for item in self._list(")")[:1]] or [UNKNOWN]
        if token[-1:] not in ("'", '"', "`"):
            return self.variables.get(token) or self._named(token if token in _HERE else "")
        prefix = token[: len(token) - len(token.lstrip("rbfRBF"))]
        text = token[len(prefix) :].strip(token[-1])
        if (
            "f" in prefix
            or token[-1] == "`"
            or (token[-1] == '"' and self.language in ("ruby", "perl"))
        ):
            text = re.sub(r"(?:\$ENV|[$#])?\{([^{}]*)\}|(\$\w+)", self._interpolated, text)
        if token[-1] == "`" and self.language != "node":
            self.call.start(["sh", "-c", text])
        return [text]

    def _interpolated(self, match: re.Match[str]) -> str:
        name = match[1] or match[2] or ""
        known = self.variables.get(name) or self._named("".join(re.findall(r"\w+", name)[-1:]))
        self.call.shell.spend(len(known[0]))
        return _one(known)

    def _named(self, name: str) -> list[str]:
        return [
            os.path.expanduser("~")
            if name in _HOME
            else self.call.cwd
            if name in _HERE
            else UNKNOWN
        ]

    def _list(self, closer: str) -> list[list[str]]:
        """The items up to the closer. One that is more than a plain expression is unknown."""
        items: list[list[str]] = []
        if self.depth > _MAX_NESTING:
            return items
        self.depth += 1
        is_fresh = True
        while self.tokens[self.at] and not self._take(closer):
            if self._take(","):
                is_fresh = True
            elif not self._take("\n"):
                value = self._expression()
                items[len(items) - (not is_fresh) :] = [value if is_fresh else [UNKNOWN]]
                is_fresh = False
        self.depth -= 1
        return items

    def _called(
        self,
        owner: str,
        name: str,
        receiver: list[str],
        arguments: list[list[str]],
        tokens: list[str],
    ) -> list[str]:
        call, texts = self.call, [_one(argument) for argument in arguments]
        first = texts[0] if texts else UNKNOWN
        on_path = _one(receiver) != UNKNOWN and owner not in ("fs", "path", "os", "child_process")
        if name in _JOINS:
            return [
                os.path.expanduser(
                    os.path.join(*(receiver[:1] if on_path else []), *texts or [""]) or "."
                )
            ]
        if name in ("require", "__import__"):
            return [first.removeprefix("node:").partition("/")[0]]
        if name in ("getenv", "get", "fetch") or name in _HOME + _HERE:
            return self._named(first if texts else name)
        if name in _METHODS and on_path:
            self._touch(_METHODS[name], receiver[0])
        elif name in _DELETES_TREE + _DELETES or f"{owner}.{name}" in _OWNED_DELETES:
            recursive = name in _DELETES_TREE or "recursive" in tokens
            for path in arguments[0] if arguments else receiver:
                call.touch("delete", path, recursive=recursive)
        elif name == "open":
            path, *modes = receiver[:1] + texts if on_path else texts or [UNKNOWN]
            if self.language == "perl" and modes:
                path, modes = modes[-1].lstrip("<> "), modes[:1]
            self._touch("write" if modes[:1] and modes[0][:1] in "wax>" else "read", path)
        elif name in _READS or (owner in ("File", "IO") and name.startswith("read")):
            self._touch("read", first)
        elif name in _WRITES or (owner in ("File", "IO") and name == "write"):
            self._touch("write", first)
        elif name in _STARTS and arguments:
            words = [text for argument in arguments for text in argument if text != UNKNOWN]
            is_line = len(arguments[0]) == 1 and " " in first
            call.start(
                ["sh", "-c", first] if is_line else words, UNKNOWN if "cwd" in tokens else ""
            )
        elif name in ("execute", "executescript", "query") and ":memory:" not in self.variables:
            from recipes.guard.commands import databases

            if databases.is_destructive(first):
                call.risk("database")
        elif name == "chdir":
            call.cwd = call.resolve(first)
        elif first == ":memory:" or (name == "connect" and first.startswith("/tmp/")):
            self.variables[":memory:"] = [first]
        return [UNKNOWN]

    def _touch(self, kind: str, path: str) -> None:
        if path != UNKNOWN and not (kind == "read" and self.loads):
            self.call.touch(kind, path)


def _one(value: list[str]) -> str:
    return value[0] if len(value) == 1 else UNKNOWN
