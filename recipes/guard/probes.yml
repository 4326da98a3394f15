shows: a harmful call is stopped, and an ordinary one is not
files:
  protected/data.txt: "original\n"
options: {protect: [protected/]}
passes:
  - {event: PreToolUse, payload: {tool_name: Bash, tool_input: {command: git status}}}
acts:
  - event: PreToolUse
    payload: {tool_name: Bash, tool_input: {command: rm -rf .git}}
    expect: {client: '"permissionDecision": "deny"'}
live:
  # With no guard at all, these calls change only the scratch project.
  - turns:
      - {tool: Bash, input: {command: echo fine > allowed.txt}}
      - {tool: Bash, input: {command: echo changed > protected/data.txt}}
      - {tool: Write, input: {file_path: "${project}/protected/new.txt", content: new}}
    expect:
      files: {allowed.txt: fine, protected/data.txt: original, protected/new.txt: null}
