name: review
summary: Have a model ask whether the task is done (costs tokens)
default: false
order: 80
handlers:
  - event: Stop
    if: {review_type: prompt}
    handler:
      type: prompt
      timeout: 60
      prompt: &review_prompt |-
        A coding assistant is about to end its turn. Decide whether it may. The hook's input is:

        $ARGUMENTS

        If stop_hook_active is true, it has been sent back once already: answer ok true, whatever else you see.

        Also answer ok true if the user's last request was a question or asked for a plan, if the assistant needs the user's answer or is waiting for a background task, if it says plainly what it could not do and why, or if you are unsure.

        Answer ok false only if a part of that request is clearly not done: skipped, left as a stub, put off for no reason, or claimed against the evidence. Then name that part in the reason, in one or two sentences. Never ask for more than the user did.
  - event: Stop
    if: {review_type: agent}
    handler:
      type: agent
      timeout: 180
      prompt: *review_prompt
notes:
  - text: review costs tokens. Each time Claude stops, a model reads the conversation.
    if: {review_type: prompt}
  - text: review costs tokens. Each time Claude stops, an agent may take up to 50 steps.
    if: {review_type: agent}
