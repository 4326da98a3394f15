shows: a listed command runs with no prompt
options: {commands: [git init listed]}
passes:
  - {event: PermissionRequest, payload: {tool_name: Bash, tool_input: {command: git init other}}}
acts:
  - event: PermissionRequest
    payload: {tool_name: Bash, tool_input: {command: git init listed}}
    expect: {client: '"behavior": "allow"'}
live:
  - allow: []
    turns:
      - {tool: Bash, input: {command: git init listed}}
      - {tool: Bash, input: {command: git init other}}
    expect:
      files: {listed/.git/HEAD: ref, other/.git/HEAD: null}
