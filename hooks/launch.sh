# shellcheck shell=sh
# Starts hookgen's hooks. Each handler reads this file into its shell, with this folder and the
# event as arguments. If the hooks cannot start, it warns, or blocks at the strict level.
# Copilot CLI denies a call whose hook fails, and shows only a message of type progress.

state=$HOME/.local/state/hookgen
case ${XDG_STATE_HOME-} in /* | ?:*) state=$XDG_STATE_HOME/hookgen ;; esac

# The interpreter is looked for once and remembered, since a shim such as pyenv's is slow.
memory=$state/python-c1cc69e6
python=${HOOKGEN_PYTHON-}
if [ -z "$python" ] && [ -r "$memory" ]; then
	IFS= read -r python <"$memory"
fi
if ! [ -f "$python" ] || ! [ -x "$python" ]; then
	# A virtual environment may be deleted, so this asks for the interpreter behind it.
	probe='import os, sys; assert sys.version_info >= (3, 9)
path = os.path.realpath(sys._base_executable) if os.name != "nt" else sys._base_executable
sys.stdout.buffer.write(os.fsencode(path.replace(os.sep, "/")))'
	for candidate in python3 python py; do
		python=$("$candidate" -I -S -c "$probe" </dev/null 2>/dev/null) && [ -x "$python" ] && break
		python=
	done
	if [ -z "$python" ]; then
		problem='hookgen needs Python 3.9 or newer, and found none. No hook runs until you install it.'
		[ "${3-}" != --strict ] || { echo "$problem" >&2 && exit 2; }
		progress=
		[ "$2" != SessionStart ] || progress="\"type\":\"progress\",\"message\":\"$problem\","
		echo "{$progress\"systemMessage\":\"$problem\"}"
		exit 0
	fi
	# An interpreter inside one project must not serve the others.
	case $python in "${CLAUDE_PROJECT_DIR:-$PWD}"/*) ;; *)
		(trap '' XFSZ && umask 077 && mkdir -p "$state" && printf '%s\n' "$python" >"$memory") 2>/dev/null
	esac
fi

# Codex stops trusting a plugin whose files change, so a plugin's bytecode goes elsewhere there.
exec "$python" -I -S ${PLUGIN_ROOT:+-X "pycache_prefix=$state/bytecode"} -c 'import gc
# The process is too short-lived to gain from collecting cycles.
gc.disable()
import os, sys
sys.path.append(sys.argv[1])
stdout = os.dup(1)
try:
    try:
        from recipes._runtime.main import main
    except (EOFError, ValueError, TypeError):
        # Python rewrites an empty bytecode file, but fails for good on a truncated one.
        import pathlib
        for cached in pathlib.Path(sys.argv[1], "recipes").rglob("*.pyc"):
            cached.unlink(missing_ok=True)
        from recipes._runtime.main import main
    main()
except Exception as error:
    import json
    text = f"hookgen cannot start. Run: hookgen doctor --fix. {error}"
    if "--strict" in sys.argv:
        print(text, file=sys.stderr)
        sys.exit(2)
    progress = {"type": "progress", "message": text} if sys.argv[2] == "SessionStart" else {}
    os.write(stdout, json.dumps({**progress, "systemMessage": text}).encode() + b"\n")
' "$@"
