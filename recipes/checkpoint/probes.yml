shows: work that a script wipes is kept, and the user is told how to get it back
files:
  wipe.sh: "rm draft.txt\n"
passes:
  - {event: UserPromptSubmit, payload: {prompt: A question}}
  - {event: Stop, payload: {stop_hook_active: false}}
acts:
  - write: {draft.txt: "an hour of work\n"}
    event: UserPromptSubmit
    payload: {prompt: A task}
  - write: {draft.txt: ""}
    event: Stop
    payload: {stop_hook_active: false}
    expect: {client: undo --to}
live:
  - turns:
      - {tool: Write, input: {file_path: "${project}/draft.txt", content: "an hour of work\n"}}
  - turns:
      - {tool: Bash, input: {command: sh wipe.sh}}
    expect:
      client: "vanished during this turn: draft.txt"
      files: {draft.txt: null, "${state}/checkpoints/*/objects/*": an hour of work}
