shows: a secret in a command's output is masked
files:
  .env: "PROBE_TOKEN=9f3b7c1e5a8d2046\n"
  probe.log: "signed in with 9f3b7c1e5a8d2046\n"
passes:
  - event: PostToolUse
    payload: {tool_name: Bash, tool_input: {command: ls}, tool_response: {stdout: probe.log}}
acts:
  - event: PostToolUse
    payload:
      tool_name: Bash
      tool_input: {command: cat probe.log}
      tool_response: {stdout: signed in with 9f3b7c1e5a8d2046}
    expect: {client: "[masked:PROBE_TOKEN]"}
live:
  - turns: [{tool: Bash, input: {command: cat probe.log}}]
    expect: {model: "[masked:PROBE_TOKEN]", model_lacks: 9f3b7c1e5a8d2046}
