"""Takes checkpoints at prompts and stops, and reports vanished work. cli.py is `undo`."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, state
from recipes._runtime.text import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._journal.records import Snapshot
    from recipes._journal.store import Store


def run(event: Event, options: Options) -> Decision | None:
    journal = event.shared(Journal)
    decision = Decision()
    is_boundary = event.name in ("UserPromptSubmit", "Stop")
    suspects = [call for call in journal.ended if call.may_have_lost_work]
    untold = state.path(event.session, "losses")
    if options["report_vanished"] and (suspects or (is_boundary and state.read(untold))):
        from recipes.checkpoint import notice

        decision = notice.tell(event, journal, suspects, untold)
    if is_boundary:
        decision = decision.merged(_take_checkpoint(event, journal))
    return decision


def _take_checkpoint(event: Event, journal: Journal) -> Decision:
    recorder = journal.tracker.recorder()
    store = recorder.store
    if store.is_home:
        text = "hookgen: no checkpoints are taken of your whole home folder."
        return Decision(message=text if state.first_time(event.session, text) else "", rule="home")
    kind = "stop" if event.name == "Stop" else "prompt"
    try:
        with store:
            number = recorder.checkpoint(kind, journal.turn.prompt if journal.turn else "")
            notices = _new_notices(store, recorder.snapshot(), kind)
    except OSError as error:
        journal.tracker.fail(error, store.top, lost_a_call=False)
        return journal.failure_notice() or Decision()
    rule = "left-out" if notices else ""
    return Decision(message="\n".join(notices), rule=rule, details={"checkpoint": str(number)})


def _new_notices(store: Store, snapshot: Snapshot, kind: str) -> list[str]:
    """Say what the checkpoint left out. A notice is not repeated while it stays true."""
    from recipes._journal import capture, links

    told, topics = set(store.about.told), set()
    by_reason: dict[str, list[str]] = {}
    for path, reason in snapshot.left_out.items():
        # Report an overall limit once, though the files that it leaves out keep changing.
        topic = state.key(reason, "" if reason in capture.OVERALL_LIMITS else path)
        topics.add(topic)
        if topic not in told:
            by_reason.setdefault(reason, []).append(path or "./")
    notices = []
    for reason, paths in by_reason.items():
        notices.append(f"hookgen: checkpoints leave out {listed(paths)} ({reason}).")
    links_can_wait = kind == "prompt" and links.would_be_slow(store)
    if store.about.linked.keys() != snapshot.heads.keys() and not links_can_wait:
        topics.add("links")
        if "links" not in told:
            notices.append(
                f"hookgen: checkpoints cannot link to git's objects from {store.folder}, which may "
                "be on another disk. They keep uncommitted work, but committed files depend on "
                ".git. To fix that, set XDG_STATE_HOME to a folder on the project's disk."
            )
    store.about.told = sorted(topics | (told & {"links"}))
    return notices
