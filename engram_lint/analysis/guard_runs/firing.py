"""Which hooks fire before a call. Nothing is run to find out."""

from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Question
from engram_lint.syntax.regex_dialects import matches_any

ROLES = {
    Action.RUN: ("shell",),
    Action.READ: ("read",),
    Action.WRITE: ("edit", "write"),
    Action.FETCH: ("fetch",),
    Action.CALL: ("mcp",),
}


def is_in_session(setup: Setup, hook: Hook, question: Question) -> bool:
    if hook.owner:
        return question.actor is not None and hook.owner.removeprefix("/") == question.actor.name
    return setup.reaches(hook.handler.source, hook.scope, question.folder)


def matches(setup: Setup, hook: Hook, tool: str, question: Question) -> bool:
    only_for = setup.host.hooks.events[hook.event].only_for
    if only_for and only_for not in ROLES[question.action]:
        return False
    if only_for == "shell" and hook.matcher:
        # Such an event has no tool to choose, so its matcher is tested against the command line.
        return matches_any(hook.matcher.text, [question.target]) is not False
    return hook.fires_for(tool)
