"""What `can` shows: one answer for each host."""

from engram_lint.analysis.decisions import Asker
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Answer, Decision, Question
from engram_lint.text import secrets
from engram_lint.text.wording import quote
from engram_lint.views.places import View, at


def answer_of(setup: Setup, question: Question, actor_name: str | None, *, run_guards: bool = False) -> View:
    if actor_name and question.actor is None:
        return _view(setup, Decision(Answer.UNKNOWN, f"it has no skill or subagent called {quote(actor_name)}"), [])
    reply = Asker(setup, run_guards).ask(question._replace(wants_slips=True))
    return _view(setup, reply.decision, reply.guards)


def _view(setup: Setup, decision: Decision, guards: list[Hook]) -> View:
    return {
        "host": setup.host.id,
        "verdict": decision.verdict.value,
        "reason": secrets.mask(decision.reason),
        "decided_by": at(decision.decided_by),
        "hooks": [at(hook.command or hook.handler) for hook in guards],
        "slips": [secrets.mask(variant) for variant in decision.slips],
        "nearly": None,
        "to_allow": None,
    }
