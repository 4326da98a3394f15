shows: a slow check that fails wakes Claude
options:
  checks:
    probe: {run: ["${python}", -c, "import os; assert not os.path.exists('work.txt'), 'the probe ' + 'check fails'"]}
passes:
  - {event: UserPromptSubmit, payload: {prompt: A question}}
  - {event: Stop, payload: {stop_hook_active: false}}
acts:
  - {event: UserPromptSubmit, payload: {prompt: A task}}
  - write: {work.txt: "changed\n"}
    event: Stop
    payload: {stop_hook_active: false}
    expect: {client: the probe check fails}
live:
  - turns:
      - {tool: Write, input: {file_path: "${project}/work.txt", content: "changed\n"}}
    expect: {model: the probe check fails}
