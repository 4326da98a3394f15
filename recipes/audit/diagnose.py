"""What `hookgen doctor` says about `audit`."""

from __future__ import annotations

import os
from urllib.parse import urlsplit

from recipes._runtime import Event, Options, config, worktree
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes.audit import MAX_DAYS, trail_folder

TOKEN = "HOOKGEN_AUDIT_TOKEN"


def report(event: Event, options: Options) -> list[Diagnosis]:
    found = []
    folder = trail_folder(event.project)
    nearest = next(above for above in worktree.parents(folder) if os.path.exists(above))
    if not (os.path.isdir(nearest) and os.access(nearest, os.W_OK)):
        fix = "Make it a folder that you can write to, or set XDG_STATE_HOME."
        found.append(diagnosis("error", f"audit cannot write its trail under {nearest}.", fix))
    if options["keep_days"] > MAX_DAYS:
        problem = f"audit keeps {MAX_DAYS} days at most, fewer than audit.keep_days."
        found.append(diagnosis("warning", problem, f"Copy what you need from {folder}."))
    url = _address(event.folder)
    address = urlsplit(url)
    if address.scheme == "http" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
        problem = f"audit sends whole payloads and its token to {address.netloc} unencrypted."
        found.append(diagnosis("warning", problem, "Give audit_url an https:// address."))
    if url and not os.environ.get(TOKEN):
        problem = f"{TOKEN} is not set here, so {address.netloc} would get an empty token."
        found.append(diagnosis("note", problem, "Set it where you start Claude Code."))
    return found


def _address(folder: str) -> str:
    hooks = config.read(os.path.join(folder, "hooks", "hooks.json")).get("hooks", {})
    handlers = [handler for group in hooks.get("SessionEnd", ()) for handler in group["hooks"]]
    return next((ours["url"] for ours in handlers if TOKEN in ours.get("allowedEnvVars", ())), "")
