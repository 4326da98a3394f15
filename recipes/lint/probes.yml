shows: Claude hears of a fault that its edit introduced
options:
  linters:
    "*.probe":
      - ${python}
      - -c
      - >-
        import sys; [print(f"{sys.argv[1]}:{n}:1: {line.upper()}")
        for n, line in enumerate(open(sys.argv[1]), 1) if "fault" in line]
      - "{file}"
files: {a.probe: "old fault\n"}
passes:
  - write: {a.probe: "harmless\nold fault\n"}
    event: PostToolUse
    payload: {tool_name: Write, tool_input: {file_path: "${project}/a.probe"}}
acts:
  - write: {a.probe: "old fault\nnew fault\n"}
    event: PostToolUse
    payload: {tool_name: Write, tool_input: {file_path: "${project}/a.probe"}}
    expect: {client: "a.probe:2: NEW FAULT"}
live:
  - turns:
      - {tool: Read, input: {file_path: "${project}/a.probe"}}
      - tool: Edit
        input:
          file_path: ${project}/a.probe
          old_string: old fault
          new_string: "old fault\nnew fault"
    expect: {model: "a.probe:2: NEW FAULT", model_lacks: OLD FAULT}
