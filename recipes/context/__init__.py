"""Tells Claude the state of the work when a conversation starts, and later what has changed."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options, overview, state, text
from recipes.context import commands, repository

# The client's limit is shared with other recipes. After a compaction the reminders matter more.
ROOM = 8000
ROOM_BESIDE_REINJECT = 2500


def run(event: Event, options: Options) -> Decision | None:
    # Claude never sees what is added to a blocked prompt, so it must not count as told.
    if event.so_far.verdict == "block":
        return None
    memory = state.path(event.session, "context.json")
    told = state.read(memory) if event.name == "UserPromptSubmit" else None
    told = told if isinstance(told, dict) else {}
    problems: list[str] = []
    about_git = repository.facts(event.cwd, options, problems)
    facts = {**about_git, **commands.facts(event, options, not told, problems)}
    marks = {title: state.key(body) for title, body in facts.items()}
    changed = {
        title: body or "none"
        for title, body in facts.items()
        if marks[title] != told.get(title, state.key(""))
    }
    if marks.items() - told.items():
        state.write(memory, {**told, **marks})
    room = ROOM_BESIDE_REINJECT if event.subject == "compact" and event.is_on("reinject") else ROOM
    lines = [f"hookgen: context: {problem}" for problem in problems]
    lines = [line for line in lines if state.first_time(event.session, line)]
    if options["greet"] and event.subject in ("startup", "resume"):
        lines.append(overview.text(event))
    opening = "What has changed in the project" if told else "The project's current state"
    context = f"{opening}:\n\n{_fitted(changed, room)}" if changed else ""
    return Decision(context=context, message="\n".join(lines))


def _fitted(facts: dict[str, str], room: int) -> str:
    """Short facts stay whole, and long ones share the room that is left."""
    sections = [f"{title}:\n{body}" for title, body in facts.items()]
    shortest_first = sorted(range(len(sections)), key=lambda index: len(sections[index]))
    for done, index in enumerate(shortest_first):
        share = room // (len(sections) - done)
        sections[index] = text.cut(sections[index], share)
        room -= text.length(sections[index]) + 2
    return "\n\n".join(sections)
