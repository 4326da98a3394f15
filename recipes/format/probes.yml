shows: a file that Claude writes is formatted
options:
  formatters:
    "*.probe":
      - ${python}
      - -c
      - import pathlib, sys; p = pathlib.Path(sys.argv[1]); p.write_text(p.read_text().upper())
      - "{file}"
passes:
  - write: {notes.unknown: "quiet\n"}
    event: PostToolUse
    payload: {tool_name: Write, tool_input: {file_path: "${project}/notes.unknown"}}
    expect: {files: {notes.unknown: quiet}}
acts:
  - write: {a.probe: "loud\n"}
    event: PostToolUse
    payload: {tool_name: Write, tool_input: {file_path: "${project}/a.probe"}}
    expect: {files: {a.probe: LOUD}}
live:
  - turns:
      - {tool: Write, input: {file_path: "${project}/a.probe", content: "written\n"}}
      - {tool: Bash, input: {command: cat a.probe; echo echoed > b.probe}}
    expect: {model: WRITTEN, files: {b.probe: ECHOED}}
