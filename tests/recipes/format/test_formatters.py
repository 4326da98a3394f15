"""The real formatters, through the generated hook."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support import calls
from tests.support.formatting import MESSY, TIDY, edit, long_module, provide
from tests.support.tools import TOOLS, need

JS = ("const  a = {b:'✔'}\n", 'const a = { b: "✔" };\n')
DPRINT = {"plugins": [f"{TOOLS}/npm/node_modules/@dprint/typescript/plugin.wasm"]}
GO = {"go.mod": "module shop\n"}
# Program: its settings, a file type, that file before and after, and text that does not parse.
AFTER_AN_EDIT = {
    "ruff": ({"ruff.toml": ""}, "py", MESSY, TIDY, "def (\n"),
    "black": ({"pyproject.toml": "[tool.black]\n"}, "py", MESSY, TIDY, "def (\n"),
    "prettier": ({".prettierrc": "{}"}, "ts", *JS, "const (\n"),
    "biome": ({"biome.json": "{}"}, "ts", *JS, "const (\n"),
    "dprint": ({"dprint.json": DPRINT}, "ts", *JS, "const (\n"),
    "deno": ({"deno.json": "{}"}, "ts", *JS, "const (\n"),
    "gofmt": (GO, "go", "package a\nvar  x=1\n", "package a\n\nvar x = 1\n", "func (\n"),
    "rustfmt": ({"Cargo.toml": ""}, "rs", "fn  a( ){}\n", "fn a() {}\n", "fn (\n"),
    "clang-format": ({".clang-format": "BasedOnStyle: LLVM\n"}, "c", "int  a ;\n", "int a;\n", ""),
    "shfmt": (
        {"Makefile": "f:\n\tshfmt -w .\n"},
        "sh",
        "echo   a|cat\n",
        "echo a | cat\n",
        "if then\n",
    ),
    "taplo": ({"taplo.toml": ""}, "toml", "a=1\n", "a = 1\n", "a = = 1\n"),
    "stylua": ({"stylua.toml": ""}, "lua", "local  a=1\n", "local a = 1\n", "local (\n"),
    "tofu": ({}, "tf", "a=1\n", "a = 1\n", "a = {\n"),
    "terraform": ({"main.tf": ""}, "tftest.hcl", "a=1\n", "a = 1\n", "a = {\n"),
    "oxfmt": ({".oxfmtrc.json": "{}"}, "ts", *JS, "const (\n"),
    "gofumpt": (
        {**GO, "Makefile": "f:\n\tgofumpt -w .\n"},
        "go",
        "package a\nfunc a() {\n\n\tb()\n}\n",
        "package a\n\nfunc a() {\n\tb()\n}\n",
        "func (\n",
    ),
    "buf": ({"buf.yaml": "version: v2\n"}, "proto", "message  A{}\n", "message A {}\n", "enum (\n"),
    "zig": ({"build.zig": ""}, "zig", "const  a=1;\n", "const a = 1;\n", "const (\n"),
    "dart": ({"pubspec.yaml": "name: a\n"}, "dart", "void a( ){}\n", "void a() {}\n", "void (\n"),
}
AT_STOP = {
    "rubocop": ({".rubocop.yml": ""}, "rb", "unused  = [1,2 ]\n", "unused = [1, 2]\n"),
    "mix": ({".formatter.exs": "[]\n"}, "exs", MESSY, TIDY),
    "ktlint": ({"pom.xml": "ktlint"}, "kt", "val  a=1\n", "val a = 1\n"),
    "golangci-lint": (
        {**GO, ".golangci.yml": 'version: "2"\nformatters:\n  enable: [gofumpt]\n'},
        "go",
        "package a\n\nfunc a() {\n\n\tb()\n}\n",
        "package a\n\nfunc a() {\n\tb()\n}\n",
    ),
    "ktfmt": (
        {"build.gradle": "ktfmt { kotlinLangStyle() }\n"},
        "kt",
        "fun a() {\nb()\n}\n",
        "fun a() {\n    b()\n}\n",
    ),
    "google-java-format": (
        {"pom.xml": "fmt-maven-plugin <style>aosp</style>\n"},
        "java",
        "class A { int a; }\n",
        "class A {\n    int a;\n}\n",
    ),
    "csharpier": ({".csharpierrc": "{}"}, "cs", "var a=(int) b;\n", "var a = (int)b;\n"),
    "dotnet": (
        {".editorconfig": "[*.cs]\ncsharp_space_after_cast = true\n"},
        "cs",
        "var a=(int)b;\n",
        "var a = (int) b;\n",
    ),
}
# Program: settings that exclude the folder `old`.
EXCLUDING = {
    "ruff": {"ruff.toml": 'extend-exclude = ["old"]\n'},
    "black": {
        "pyproject.toml": "[tool.black]\nextend-exclude = '''\n/(\n  old # legacy\n)/\n'''\n"
    },
    "prettier": {".prettierignore": "old/\n"},
    "biome": {"biome.json": {"files": {"includes": ["**", "!old"]}}},
    "dprint": {"dprint.json": {**DPRINT, "excludes": ["old"]}},
    "deno": {"deno.json": {"fmt": {"exclude": ["old"]}}},
    "rustfmt": {"rustfmt.toml": 'ignore = ["old"]\n'},
    "clang-format": {".clang-format-ignore": "old/*\n"},
    "shfmt": {".editorconfig": "[old/**]\nignore = true\n"},
    "taplo": {"taplo.toml": 'exclude = ["old/**"]\n'},
    "stylua": {".styluaignore": "old\n"},
    "oxfmt": {".oxfmtrc.json": {"ignorePatterns": ["old"]}},
    "buf": {"buf.yaml": "version: v2\nmodules:\n  - path: .\n    excludes: [old]\n"},
}
# Large toolchains, which are slow to start.
LARGE = ("zig", "ktfmt", "google-java-format", "csharpier", "dotnet")
# One that reads stdin, and one that works on a copy.
QUICK = ("ruff", "deno")


def cases(table):
    for name in table:
        mark = pytest.mark.ci_only if name in LARGE else pytest.mark.slow
        yield pytest.param(name, marks=() if name in QUICK else mark)


def equip(project, program, settings):
    prefix = f"{TOOLS}/conda-large-formatters" if program in LARGE else f"{TOOLS}/conda"
    project.env.update(CONDA_PREFIX=prefix, JAVA_HOME=f"{prefix}/lib/jvm")
    project.env.update(DOTNET_ROOT=f"{prefix}/lib/dotnet", DOTNET_ROLL_FORWARD="Major")
    provide(project, program, "node", "gofmt")
    # With an empty HOME, dprint first compiles its plugin, which is slow on a busy machine.
    return project.configure(format={"timeout": 40}).write(settings)


@pytest.mark.parametrize("program", list(cases(AFTER_AN_EDIT)))
def test_formats_silently_reports_bad_syntax_and_honours_exclusions(bare, program):
    settings, suffix, messy, tidy, broken = AFTER_AN_EDIT[program]
    equip(bare, program, {**settings, **EXCLUDING.get(program, {})})
    name = f"-a [b] 中.{suffix}"
    before = bare.snapshot()

    assert edit(bare, name, messy).silent
    assert bare.snapshot() == {**before, name: tidy.encode()}

    if broken:
        answer = edit(bare, name, broken)
        assert f"{program} could not format {name}" in answer.context
        assert len(answer.context.splitlines()) <= 7 and "\x1b" not in answer.context
        assert (bare.read(name), answer.message) == (broken, "")

    if program in EXCLUDING:
        assert edit(bare, f"old/a.{suffix}", messy).silent
        assert bare.read(f"old/a.{suffix}") == messy


@pytest.mark.parametrize("program", list(cases(AT_STOP)))
def test_a_slow_formatter_waits_for_stop(bare, program):
    settings, suffix, messy, tidy = AT_STOP[program]
    equip(bare, program, settings).commit().fire("UserPromptSubmit")
    names = [f"-a b.{suffix}", f"lib/C.{suffix}"]
    before = bare.snapshot()

    assert all(edit(bare, name, messy).silent for name in names)
    assert bare.read(names[0]) == messy
    assert bare.fire("Stop").silent
    assert bare.snapshot() == {**before, **dict.fromkeys(names, tidy.encode())}


@pytest.mark.slow
def test_goimports_leaves_a_new_import_until_stop(bare):
    provide(bare, "gofmt", "goimports").write({**GO, ".golangci.yml": "enable:\n  - goimports\n"})
    bare.fire("UserPromptSubmit")

    edit(bare, "a.go", 'package a\nimport  "fmt"\n')
    assert bare.read("a.go") == 'package a\n\nimport "fmt"\n'

    edit(bare, "a.go", 'package a\nimport (\n"a.io/b"\n"fmt"\n)\nvar _ = fmt.Sprint(b.C)\n')
    bare.fire("Stop")
    assert '\t"fmt"\n\n\t"a.io/b"\n' in bare.read("a.go")


@pytest.mark.slow
@pytest.mark.parametrize(("quote", "expected"), [("'", "a=1\n"), ('"', "a = 1;\n")])
def test_of_two_rival_formatters_one_runs_only_if_the_code_is_in_its_style(bare, quote, expected):
    module = long_module(quote).replace("\n", ";\n")
    equip(bare, "biome", {"biome.json": "{}", ".prettierrc": '{"singleQuote": true}'})
    bare.write({"old.js": module}).commit()
    assert edit(bare, "a.js", "a=1\n").silent
    assert bare.read("a.js") == expected


@pytest.mark.slow
def test_ruff_set_to_fix_still_keeps_an_unused_import(ruffed):
    edit(ruffed.write({"ruff.toml": "fix = true\n"}), "a.py", "import  os\n")
    assert ruffed.read("a.py") == "import os\n"


@pytest.mark.slow
def test_rustfmt_takes_the_workspace_edition_and_leaves_child_modules(bare):
    provide(bare, "rustfmt").write(
        {
            "Cargo.toml": '[workspace.package]\nedition = "2021"\n',
            "core/Cargo.toml": "[package]\nedition.workspace = true\n",
            "core/src/rustfmt.toml": "tab_spaces = 2\n",
            "core/src/child.rs": "fn  b( ){}\n",
        }
    )
    assert edit(bare, "core/src/lib.rs", "mod child;\nasync fn  a( ){b();}\n").silent
    assert bare.read("core/src/lib.rs") == "mod child;\nasync fn a() {\n  b();\n}\n"
    assert bare.read("core/src/child.rs") == "fn  b( ){}\n"


@pytest.mark.slow
def test_flags_come_from_the_projects_own_command_line(bare):
    hooks = "- id: shfmt\n  args: [-w, -i, '2']\n- id: black\n  args: [-S]\n"
    provide(bare, "shfmt", "black").write({".pre-commit-config.yaml": hooks})
    edit(bare, "deploy", "#!/bin/sh\nif a; then\nb\nfi\n")
    edit(bare, "a.py", "x='a'\n")
    assert bare.read("deploy") == "#!/bin/sh\nif a; then\n  b\nfi\n"
    assert bare.read("a.py") == "x = 'a'\n"


@pytest.mark.slow
def test_dart_keeps_the_packages_style_before_its_first_pub_get(bare):
    provide(bare, "dart").write({"pubspec.yaml": "name: a\nenvironment:\n  sdk: ^3.4.0\n"})
    older_style = f"var a = call(\n    {'b' * 35}, {'c' * 35});\n"
    assert edit(bare, "a.dart", older_style.replace("var ", "var  ")).silent
    assert bare.read("a.dart") == older_style


def test_a_notebook_is_formatted(ruffed):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {"metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    call = calls.Call(ruffed, "NotebookEdit", {"notebook_path": str(ruffed.root / "a.ipynb")})
    ruffed.write({"a.ipynb": {**notebook, "cells": [{**cell, "source": ["x=1"]}]}})
    call.end()
    assert ruffed.json("a.ipynb")["cells"][0]["source"] == ["x = 1"]


@pytest.mark.slow
def test_each_package_gets_its_own_formatter_settings_and_copy(bare):
    provide(bare, "node").write(
        {
            "api/pyproject.toml": '[tool.ruff.format]\nquote-style = "single"\n',
            "web/.prettierrc": {"semi": False},
            "admin/biome.json": {"javascript": {"formatter": {"quoteStyle": "single"}}},
        }
    )
    for copy in ("api/.venv/bin/ruff", "web/node_modules/.bin/prettier", "node_modules/.bin/biome"):
        (bare.root / copy).parent.mkdir(parents=True)
        (bare.root / copy).symlink_to(need(Path(copy).name))
    expected = {"api/a.py": "a = 'b'\n", "web/a.js": 'a = "b"\n', "admin/a.js": "a = 'b';\n"}
    for name in expected:
        assert edit(bare, name, 'a="b"\n').silent
    assert {name: bare.read(name) for name in expected} == expected


@pytest.mark.slow
def test_dprint_does_not_download_a_plugin(bare):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        plugins = [f"http://127.0.0.1:{server.server_port}/typescript.wasm"]
        equip(bare, "dprint", {"dprint.json": json.dumps({"plugins": plugins})})
        answer = edit(bare, "a.ts", JS[0])
        server.shutdown()
    assert (requests, answer.context) == ([], "")
    assert "dprint could not start" in answer.message
