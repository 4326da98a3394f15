"""What a recipe answers, and how several answers become one."""

from __future__ import annotations

STRICTEST_FIRST = ("deny", "block", "defer", "ask", "allow", "")


class Decision:
    """A recipe's answer to an event. Return None instead when there is nothing to say.

    verdict: deny, ask, allow or defer for a tool call; block for a prompt, a stop or a result.
    reason: why, and what to do instead. Claude reads it, except for ask and a blocked prompt.
    rule: a stable id for the log. Never the user's text.
    context: facts for Claude.
    message: a line for the user, which Claude does not see.
    terminal: an escape sequence for the client to print.
    updated_input: the tool's whole new input. Later recipes see it in place of the old one.
    updated_result: what the model reads in place of `event.result`, in the same shape.
    output: further `hookSpecificOutput` fields, such as `watchPaths`.
    files: absolute paths that the recipe worked on, for the log.
    details: further fields of the recipe's record in the log. Never the user's text.
    """

    def __init__(
        self,
        verdict: str = "",
        reason: str = "",
        *,
        rule: str = "",
        context: str = "",
        message: str = "",
        terminal: str = "",
        updated_input: dict[str, object] | None = None,
        updated_result: object = None,
        output: dict[str, object] | None = None,
        files: list[str] | None = None,
        details: dict[str, object] | None = None,
    ) -> None:
        if verdict not in STRICTEST_FIRST:
            raise ValueError(f"a verdict is deny, block, defer, ask or allow, not {verdict!r}")
        self.verdict = verdict
        self.reason = reason
        self.rule = rule
        self.context = context
        self.message = message
        self.terminal = terminal
        self.updated_input = updated_input
        self.updated_result = updated_result
        self.output = output or {}
        self.files = files or []
        self.details = details or {}

    def merged(self, later: Decision) -> Decision:
        """Both answers as one: the stricter verdict with its reasons, and all that either says."""
        verdict = min(self.verdict, later.verdict, key=STRICTEST_FIRST.index)
        winners = [answer for answer in (self, later) if answer.verdict == verdict]
        rewriter = self if later.updated_input is None else later
        replacer = self if later.updated_result is None else later
        return Decision(
            verdict,
            _joined("\n\n", *(winner.reason for winner in winners)),
            rule=winners[0].rule or winners[-1].rule,
            context=_joined("\n\n", self.context, later.context),
            message=_joined("\n", self.message, later.message),
            terminal=self.terminal + later.terminal,
            updated_input=rewriter.updated_input,
            updated_result=replacer.updated_result,
            output={**self.output, **later.output},
            files=self.files + later.files,
            details={**self.details, **later.details},
        )


def _joined(separator: str, *texts: str) -> str:
    return separator.join(text for text in texts if text)
