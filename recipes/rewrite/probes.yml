shows: a command runs with the added argument
options:
  rules: [{command: touch, add_args: [added.txt]}]
passes:
  - {event: PreToolUse, payload: {tool_name: Bash, tool_input: {command: ls}}}
acts:
  - event: PreToolUse
    payload: {tool_name: Bash, tool_input: {command: touch asked.txt}}
    expect: {client: added.txt}
live:
  - turns: [{tool: Bash, input: {command: touch asked.txt}}]
    expect:
      files: {asked.txt: "", added.txt: ""}
