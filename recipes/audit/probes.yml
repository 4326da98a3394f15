shows: a tool call is recorded in the trail
passes:
  - {event: ConfigChange, payload: {source: skills}}
acts:
  - event: PostToolUse
    payload: {tool_name: Bash, tool_input: {command: touch on-record}}
    expect:
      files: &recorded {"${state}/audit/*/*.jsonl": on-record}
live:
  - turns: [{tool: Bash, input: {command: touch on-record}}]
    expect: {files: *recorded, address: on-record}
