shows: a prompt that holds a credential is not sent
options:
  patterns: {probe: "probe-token-[0-9a-f]{16}"}
passes:
  - {event: UserPromptSubmit, payload: {prompt: Rename the function.}}
acts:
  - event: UserPromptSubmit
    payload: {prompt: &pasted Use probe-token-9f3b7c1e5a8d2046 to sign in.}
    expect: {client: was not sent}
live:
  - prompt: *pasted
    expect: {client: was not sent, model_lacks: 9f3b7c1e5a8d2046}
