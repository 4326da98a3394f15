shows: Claude's commands get the project's environment
# The user's direnv and mise are left out of it.
options: {direnv: false, mise: false}
files:
  node_modules/.bin/probe: ""
passes:
  - {event: SessionStart, payload: {source: compact}, expect: {files: {.claude/env.sh: null}}}
acts:
  - event: SessionStart
    payload: {source: clear}
    expect: {client: "", files: {.claude/env.sh: node_modules/.bin}}
live:
  - turns: [{tool: Bash, input: {command: printenv PATH}}]
    expect: {model: "${project}/node_modules/.bin"}
