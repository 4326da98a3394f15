"""Python, Node, Ruby, Perl and PHP: finds the code that they are given, and the files they edit."""

from __future__ import annotations

import os
import re

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.plan import DOWNLOAD, UNSET, Process

_CODE_OPTIONS = {"python": "-c", "ruby": "-e", "perl": "-e -E", "php": "-r"}
_NODE_CODE_OPTIONS = "-e -p -pe --eval --print"
_OTHER_VALUED = {"python": "-m -W -X", "ruby": "-r -I", "perl": "-M -m -I", "php": "-d"}
_PRINTED_VARIABLE = (
    r"""\b(?:print|console\.log|puts|echo)[ (]*(?:dict\()?"""
    r"""(?:os\.environ(?:\.get)?|os\.getenv|process\.env|\$?ENV|getenv)"""
    r"""(?:[.(\[{]["']?(\w+)["']?[)\]}]?)?\s*(?:[),;]|$)"""
)


def interpreter(call: Process) -> None:
    name = "python" if call.name.startswith("py") else call.name
    words = ["-e", *call.args[1:]] if name == "deno" and call.args[:1] == ["eval"] else call.args
    if name == "python" and "-m" in words[:3]:
        call.start(words[words.index("-m") + 1 :])
        return
    options = _CODE_OPTIONS.get(name, _NODE_CODE_OPTIONS)
    words = ["-i" if word.startswith(("-i.", "-pi.")) else word for word in words]
    given = Arguments(words, f"{options} {_OTHER_VALUED.get(name, '-r --require')}", in_order=True)
    code = "\n".join(given.values(options))
    if code and name in ("perl", "ruby") and given.has("-i -n -p"):
        call.touch_all("write" if given.has("-i") else "read", given.operands)
    script = given.first or "-"
    if not code and script.endswith(("manage.py", "setup.py", "artisan", "console")):
        call.start(given.operands)
    elif not code and given.operands[1:2] in (["undo"], ["allow"]) and _is_hookgen(call, script):
        call.start(["hookgen", *given.operands[1:]])
    elif not code and script != "-":
        from recipes.guard.commands import services

        if script == "publish":
            services.check(call)
        services.check_script(call, script, given.operands[1:])
    code = code or call.text_of(script)
    if "env" in code.lower():
        prints_result = name == "node" and given.has("-p --print")
        if names := re.findall(_PRINTED_VARIABLE, f"print {code}" if prints_result else code):
            call.shell.loaded_secrets |= any("dotenv" in text for text in (code, *call.args))
            call.start(["printenv", *filter(None, names)])
    if code.strip() == DOWNLOAD:
        call.risk("pipe-to-shell")
    elif code != UNKNOWN:
        from recipes.guard.commands import snippets

        snippets.follow(call, code, name if name in _CODE_OPTIONS else "node")


def _is_hookgen(call: Process, script: str) -> bool:
    """The generated folder, or a plugin's root, can be run as a program."""
    folder = call.resolve(script).removesuffix("__main__.py")
    is_unknown = UNSET in script or UNKNOWN in script
    return "hookgen" in script or is_unknown or os.path.isdir(os.path.join(folder, "recipes"))
