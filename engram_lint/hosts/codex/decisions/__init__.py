"""Whether Codex refuses a call, asks about it or starts it."""

from engram_lint.hosts.codex.decisions import commands, confinement, files, remote
from engram_lint.hosts.codex.decisions.session import start
from engram_lint.loading import deciding
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question, Sandbox


def decide(setup: Setup, question: Question) -> Decision:
    actor = deciding.actor_of(setup, question)
    session = start(setup, question.folder)
    if session.fatal:
        return Decision(Answer.UNKNOWN, "Codex does not start with this configuration", session.fatal)
    if question.action is Action.FETCH:
        return remote.decide_fetch(session)
    if question.action is Action.CALL:
        return remote.decide_call(session, mcp_call(setup, question))
    if question.action is Action.WRITE:
        return files.decide_write(session, question.target, setup.repository.is_file(question.target))
    # Codex has no tool for reading: it runs a command.
    if actor.subagent and not actor.subagent.has("Bash"):
        return deciding.without_tool(actor.subagent, "shell")
    if (shell := session.setting("features", "shell_tool")) and shell.value is False:
        return Decision(Answer.DENIED, "features.shell_tool is false", shell.place, is_final=True)
    if question.action is Action.READ:
        return files.decide_read(session, question.target)
    decision = commands.decide_run(session, question.target)
    if decision.verdict not in (Answer.DENIED, Answer.ASKS):
        return decision
    looser = (Answer.ALLOWED, Answer.ASKS) if decision.verdict is Answer.DENIED else (Answer.ALLOWED,)
    slips = deciding.variants_that(lambda variant: commands.decide_run(session, variant).verdict in looser, question)
    return decision._replace(slips=slips)


def sandbox(setup: Setup, question: Question) -> Sandbox:
    return confinement.sandbox_for(start(setup, question.folder), question.target)
