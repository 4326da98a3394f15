shows: a reviewer's objection sends Claude back to work
live:
  - verdict: {ok: false, reason: The probe is unfinished.}
    expect: {model: The probe is unfinished.}
