#!/bin/sh
# The kind of guard that people paste from a blog, for comparison: three jq calls and a pattern.
payload=$(cat)
tool=$(printf %s "$payload" | jq -r .tool_name)
command=$(printf %s "$payload" | jq -r '.tool_input.command // ""')
file=$(printf %s "$payload" | jq -r '.tool_input.file_path // ""')
case "$tool:$command:$file" in
Bash:*"rm -rf"* | Bash:*"reset --hard"* | *.env)
	echo "Refused." >&2
	exit 2
	;;
esac
