"""Programs that format or partition the device that they are given."""

from __future__ import annotations

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.shell import UNSET, Process

# With one of these a program only looks.
_LOOKS = {
    "fdisk": "-l --list",
    "gdisk": "-l",
    "sfdisk": "-l -d -J -n -V -F --verify --list --dump --json --no-act",
    "wipefs": "-n --no-act",
    "mke2fs": "-n",
    "newfs": "-N",
}
# Without one of these it only looks.
_WRITES = {
    "wipefs": "-a -o --all --offset",
    "sgdisk": "-Z -z -o -d -n -g --zap --zap-all --clear --delete --new",
    "badblocks": "-w",
    "partx": "-d --delete",
    "hdparm": "--security-erase --security-erase-enhanced",
}
_PARTED_VERBS = ("mklabel", "mktable", "mkpart", "rm", "resizepart")


def disk_tool(call: Process) -> None:
    given = Arguments(call.args)
    # For other file systems, -n gives a name.
    kind = "".join(Arguments(call.args, "-t --type").values("-t --type")) + call.program
    rehearsal = ("-n" if "ext" in kind else "-N" if "xfs" in kind else "") * (call.name == "mkfs")
    if given.has(_LOOKS.get(call.name, rehearsal)) or given.has("--dry-run"):
        return
    if call.name in _WRITES and not given.has(_WRITES[call.name]):
        return
    if call.name == "blkzone" and "reset" not in call.args:
        return
    if call.name == "parted" and not any(word.startswith(_PARTED_VERBS) for word in call.args):
        return
    if any(word.startswith(("/dev/", UNKNOWN, UNSET)) for word in given.operands):
        call.risk("disk")
